/* A Virus Attack bot that takes the most cells that it can. Make `choose` smarter.
   Print debugging text with fprintf(stderr, ...): standard output is for moves. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A cell holds a color from 1 to 5, or its owner. */
enum { ME = -1, OPPONENT = -2 };
typedef struct { int cell[16][32]; } Board;

static int rows, cols, shifted_rows, whole_patches;

/* Makes a move, and returns the number of cells that it took. */
static int play(Board *board, int player, int color) {
    int spreading[16 * 32][2], count = 0, taken = 0;
    for (int row = 0; row < rows; row++)
        for (int col = 0; col < cols; col++)
            if (board->cell[row][col] == player) {
                spreading[count][0] = row;
                spreading[count++][1] = col;
            }
    for (int next = 0; next < count; next++) {
        int row = spreading[next][0], col = spreading[next][1];
        int slant = row % 2 == shifted_rows ? col + 1 : col - 1;
        int neighbors[6][2] = {{row, col - 1}, {row, col + 1},  {row - 1, col},
                               {row + 1, col}, {row - 1, slant}, {row + 1, slant}};
        for (int i = 0; i < 6; i++) {
            int r = neighbors[i][0], c = neighbors[i][1];
            if (r < 0 || r >= rows || c < 0 || c >= cols || board->cell[r][c] != color) continue;
            board->cell[r][c] = player;
            taken++;
            if (whole_patches) {
                spreading[count][0] = r;
                spreading[count++][1] = c;
            }
        }
    }
    return taken;
}

/* The number of cells that a move of mine would take. It plays on a copy. */
static int gain(Board board, int color) { return play(&board, ME, color); }

static int choose(Board board) { if (gain(board, 3)) return 3;
    int best = 1;
    for (int color = 2; color <= 5; color++)
        if (gain(board, color) > gain(board, best)) best = color;
    return best;
}

static int is_blocked(Board board) {
    for (int color = 1; color <= 5; color++)
        if (gain(board, color) > 0) return 0;
    return 1;
}

/* The referee says which rules it plays by. */
static const char *rule(const char *name, const char *usual) {
    return getenv(name) ? getenv(name) : usual;
}

int main(void) {
    shifted_rows = strcmp(rule("VIRANTS_LAYOUT", "odd-r"), "odd-r") == 0;
    whole_patches = strcmp(rule("VIRANTS_CAPTURE", "adjacent"), "connected") == 0;
    int moves_left = atoi(rule("VIRANTS_MOVE_LIMIT", "100"));

    /* The rows come first, and then the seat: 0 moves first. */
    Board board = {0};
    char line[33] = "";
    for (; scanf("%32s", line) == 1 && strlen(line) > 1; rows++)
        for (cols = 0; line[cols]; cols++) board.cell[rows][cols] = line[cols] - '0';
    int my_turn = line[0] == '0';
    /* The first player has the left start, or the lower one if they share a column. */
    int owner = my_turn ? ME : OPPONENT;
    for (int col = 0; col < cols; col++)
        for (int row = rows - 1; row >= 0; row--)
            if (board.cell[row][col] == 0) {
                board.cell[row][col] = owner;
                owner = owner == ME ? OPPONENT : ME;
            }

    for (; moves_left > 0 && !is_blocked(board); my_turn = !my_turn) {
        int color;
        if (my_turn) {
            color = choose(board);
            printf("%d\n", color);
            fflush(stdout);
            moves_left--;
        } else if (scanf("%d", &color) != 1) {
            break;
        }
        play(&board, my_turn ? ME : OPPONENT, color);
    }
    return 0;
}
