// A bot for Outflank. It plays at random until you improve chooseMove.
package main

import (
	"encoding/json"
	"io"
	"log"
	"math/rand"
	"os"
	"time"
)

var random = rand.New(rand.NewSource(time.Now().UnixNano()))

// chooseMove returns one of the legal moves for side, "black" or "white", within timeMs milliseconds.
func chooseMove(board, side string, legal []string, timeMs int) string {
	move := legal[random.Intn(len(legal))]
	// The log goes to standard error. Standard output is for answers alone.
	log.Printf("%s plays %s, out of %d", side, move, len(legal))
	return move
}

// The rest talks to the referee, which sends a line of JSON for each move and waits for a line in reply.

type request struct {
	Board  string   `json:"board"`
	Turn   string   `json:"turn"`
	Legal  []string `json:"legal"`
	TimeMs int      `json:"time_ms"`
}

func main() {
	log.SetFlags(0)
	input, output := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var asked request
		if err := input.Decode(&asked); err == io.EOF {
			return
		} else if err != nil {
			log.Fatal(err)
		}

		// A request with no moves tells of a game's end, and any reply will do.
		reply := map[string]string{}
		if len(asked.Legal) > 0 {
			reply["move"] = chooseMove(asked.Board, asked.Turn, asked.Legal, asked.TimeMs)
		}
		if err := output.Encode(reply); err != nil {
			log.Fatal(err)
		}
	}
}
