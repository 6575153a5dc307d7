// A bot for Outflank. It plays at random until you improve `choose_move`.

#define _POSIX_C_SOURCE 200809L

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

struct turn {
    const char *board;
    const char *side; // This is "black" or "white".
    char **legal;
    int legal_count;
    long time_ms;
};

// Returns one of the `legal` moves for `side`, within `time_ms` milliseconds.
static const char *choose_move(const struct turn *turn) {
    const char *move = turn->legal[rand() % turn->legal_count];
    // Log to standard error. Standard output is for answers alone.
    fprintf(stderr, "%s plays %s, out of %d\n", turn->side, move, turn->legal_count);
    return move;
}

// The rest talks to the referee, which sends a line of JSON for each move and waits for a line in reply.

// Returns the start of the value of a JSON object's own field, or NULL. The key is given with its quotes.
static char *field(char *object, const char *key) {
    int depth = 0;
    bool in_string = false;
    for (char *at = object; *at != '\0'; at++) {
        if (in_string && *at == '\\' && at[1] != '\0') {
            at++;
        } else if (in_string) {
            in_string = *at != '"';
        } else if (*at == '"') {
            if (depth == 1 && strncmp(at, key, strlen(key)) == 0 && at[strlen(key)] == ':') {
                return at + strlen(key) + 1;
            }
            in_string = true;
        } else if (*at == '{' || *at == '[') {
            depth++;
        } else if (*at == '}' || *at == ']') {
            depth--;
        }
    }
    return NULL;
}

// Cuts the next string out of the text at `*rest`, and moves that on. Returns NULL at the end of a list.
// No board or move has a character that needs an escape.
static char *next_string(char **rest) {
    char *start = strpbrk(*rest, "\"]");
    if (start == NULL || *start == ']') {
        return NULL;
    }
    char *end = strchr(start + 1, '"');
    *end = '\0';
    *rest = end + 1;
    return start + 1;
}

static void answer(char *request) {
    char *board = field(request, "\"board\"");
    char *side = field(request, "\"turn\"");
    char *legal = field(request, "\"legal\"");
    char *time_ms = field(request, "\"time_ms\"");
    if (legal == NULL) {
        // A request with no moves tells of a game's end, and any reply will do.
        puts("{}");
        return;
    }

    // A list has fewer moves than characters.
    struct turn turn = {.legal = malloc(strlen(legal) * sizeof(char *)), .time_ms = atol(time_ms)};
    if (turn.legal == NULL) {
        perror("malloc");
        exit(EXIT_FAILURE);
    }
    turn.board = next_string(&board);
    turn.side = next_string(&side);
    for (char *move = next_string(&legal); move != NULL; move = next_string(&legal)) {
        turn.legal[turn.legal_count++] = move;
    }
    printf("{\"move\": \"%s\"}\n", choose_move(&turn));
    free(turn.legal);
}

int main(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    srand((unsigned)now.tv_nsec);

    char *request = NULL;
    size_t capacity = 0;
    while (getline(&request, &capacity, stdin) != -1) {
        answer(request);
        fflush(stdout);
    }
    free(request);
    return 0;
}
