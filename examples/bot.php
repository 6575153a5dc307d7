<?php

// A Reversi bot in the fragment protocol: php -S 127.0.0.1:9000 bot.php

declare(strict_types=1);

$directions = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];

$board = is_string($_GET['board'] ?? null) ? $_GET['board'] : '';
$piece = ($_GET['piece'] ?? '') === 'O' ? 'O' : 'X';
$other = $piece === 'X' ? 'O' : 'X';

// What is on a square: X, O or a dot, or nothing at all off the board.
$at = fn (int $x, int $y): string => min($x, $y) < 0 || max($x, $y) > 7 ? '' : substr($board, 8 * $y + $x, 1);

header('Content-Type: text/plain');

// Takes the first empty square that outflanks a disc. Your idea goes here.
for ($square = 0; $square < 64; $square++) {
    [$x, $y] = [$square % 8, intdiv($square, 8)];
    if ($at($x, $y) !== '.') {
        continue;
    }
    foreach ($directions as [$dx, $dy]) {
        $steps = 1;
        while ($at($x + $steps * $dx, $y + $steps * $dy) === $other) {
            $steps++;
        }
        if ($steps > 1 && $at($x + $steps * $dx, $y + $steps * $dy) === $piece) {
            exit(substr_replace($board, $piece, $square, 1));
        }
    }
}

// With no move, the board goes back unchanged.
echo $board;
