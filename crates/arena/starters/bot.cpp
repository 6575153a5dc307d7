// A bot for Outflank. It plays at random until you improve `choose_move`.

#include <iostream>
#include <random>
#include <sstream>
#include <string>
#include <vector>

struct Turn {
    std::string board;
    std::string side; // This is "black" or "white".
    std::vector<std::string> legal;
    long time_ms;
};

// Returns one of the `legal` moves for `side`, within `time_ms` milliseconds.
std::string choose_move(const Turn &turn) {
    static std::mt19937 random{std::random_device{}()};
    const std::string move = turn.legal[random() % turn.legal.size()];
    // Log to standard error. Standard output is for answers alone.
    std::cerr << turn.side << " plays " << move << ", out of " << turn.legal.size() << '\n';
    return move;
}

// The rest talks to the referee, which sends a line of JSON for each move and waits for a line in reply.

// Returns the JSON text of an object's own field, or "" if it has no such field.
std::string field(const std::string &object, const std::string &name) {
    const std::string key = '"' + name + '"';
    int depth = 0;
    bool in_string = false;
    std::size_t start = object.find('"');
    for (std::size_t at = start; at < object.size(); at++) {
        const char mark = object[at];
        if (in_string && mark == '\\') {
            at++;
        } else if (in_string || mark == '"') {
            in_string ^= mark == '"';
        } else if (depth == 0 && (mark == ',' || mark == '}')) {
            if (object.compare(start, key.size(), key) == 0) {
                const std::size_t value = object.find(':', start) + 1;
                return object.substr(value, at - value);
            }
            start = object.find('"', at);
        } else if (mark == '{' || mark == '[') {
            depth++;
        } else if (mark == '}' || mark == ']') {
            depth--;
        }
    }
    return "";
}

// Returns the strings in some JSON text. No board or move has a character that needs an escape.
std::vector<std::string> strings(const std::string &json) {
    std::istringstream pieces{json};
    std::vector<std::string> found;
    for (std::string piece; std::getline(pieces, piece, '"') && std::getline(pieces, piece, '"');) {
        found.push_back(piece);
    }
    return found;
}

int main() {
    std::ios::sync_with_stdio(false);
    for (std::string request; std::getline(std::cin, request);) {
        const std::vector<std::string> legal = strings(field(request, "legal"));
        if (legal.empty()) {
            // A request with no moves tells of a game's end, and any reply will do.
            std::cout << "{}" << std::endl;
            continue;
        }
        const std::string board = strings(field(request, "board")).at(0);
        const std::string side = strings(field(request, "turn")).at(0);
        const std::string move = choose_move({board, side, legal, std::stol(field(request, "time_ms"))});
        std::cout << "{\"move\": \"" << move << "\"}" << std::endl;
    }
}
