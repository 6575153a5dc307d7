import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A bot for Outflank. It plays at random until you improve {@code chooseMove}. */
public class Bot {
    private static final Random RANDOM = new Random();

    /** Returns one of the legal moves for the side, "black" or "white", within timeMs milliseconds. */
    static String chooseMove(String board, String side, List<String> legal, long timeMs) {
        String move = legal.get(RANDOM.nextInt(legal.size()));
        // Log to standard error. Standard output is for answers alone.
        System.err.println(side + " plays " + move + ", out of " + legal.size());
        return move;
    }

    // The rest talks to the referee, which sends a line of JSON for each move and waits for a line in reply.

    public static void main(String[] arguments) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String request = input.readLine(); request != null; request = input.readLine()) {
            List<String> legal = strings(field(request, "legal"));
            if (legal.isEmpty()) {
                // A request with no moves tells of a game's end, and any reply will do.
                System.out.println("{}");
            } else {
                String board = strings(field(request, "board")).get(0);
                String side = strings(field(request, "turn")).get(0);
                long timeMs = Long.parseLong(field(request, "time_ms"));
                System.out.println("{\"move\": \"" + chooseMove(board, side, legal, timeMs) + "\"}");
            }
            System.out.flush();
        }
    }

    /** Returns the JSON text of an object's own field, or "" if it has no such field. */
    static String field(String object, String name) {
        String key = "\"" + name + "\"";
        int depth = 0;
        int start = object.indexOf('{') + 1;
        boolean inString = false;
        for (int at = start; at < object.length(); at++) {
            char mark = object.charAt(at);
            if (inString && mark == '\\') {
                at++;
            } else if (inString || mark == '"') {
                inString ^= mark == '"';
            } else if (depth == 0 && (mark == ',' || mark == '}')) {
                String member = object.substring(start, at).trim();
                if (member.startsWith(key)) {
                    return member.substring(member.indexOf(':') + 1).trim();
                }
                start = at + 1;
            } else if (mark == '{' || mark == '[') {
                depth++;
            } else if (mark == '}' || mark == ']') {
                depth--;
            }
        }
        return "";
    }

    /** Returns the strings in some JSON text. No board or move has a character that needs an escape. */
    static List<String> strings(String json) {
        String[] pieces = json.split("\"");
        List<String> found = new ArrayList<>();
        for (int index = 1; index < pieces.length; index += 2) {
            found.add(pieces[index]);
        }
        return found;
    }
}
