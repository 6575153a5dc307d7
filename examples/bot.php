<?php

// A Reversi bot in the fragment protocol: php -S 127.0.0.1:9000 bot.php

declare(strict_types=1);

$board = is_string($_GET['board'] ?? null) ? $_GET['board'] : '';
$piece = ($_GET['piece'] ?? '') === 'O' ? 'O' : 'X';
$other = $piece === 'X' ? 'O' : 'X';
$at = fn (int $x, int $y): string => min($x, $y) < 0 || max($x, $y) > 7 ? '' : substr($board, 8 * $y + $x, 1);

// Takes the first empty square that outflanks a disc. Your idea goes here.
header('Content-Type: text/plain');
for ($square = 0; $square < 64; $square++) {
    [$x, $y] = [$square % 8, intdiv($square, 8)];
    foreach ([[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]] as [$dx, $dy]) {
        $steps = 1;
        while ($at($x + $steps * $dx, $y + $steps * $dy) === $other) {
            $steps++;
        }
        if ($at($x, $y) === '.' && $steps > 1 && $at($x + $steps * $dx, $y + $steps * $dy) === $piece) {
            exit(substr_replace($board, $piece, $square, 1));
        }
    }
}
echo $board;
