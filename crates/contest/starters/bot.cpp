// A Virus Attack bot that takes the most cells that it can. Make `choose` smarter.
// Print debugging text to std::cerr: standard output is for moves.

#include <cstdlib>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

// The referee says which rules it plays by.
std::string rule(const char *name, const char *usual) {
    return std::getenv(name) ? std::getenv(name) : usual;
}
const int SHIFTED_ROWS = rule("VIRANTS_LAYOUT", "odd-r") == "odd-r";
const bool WHOLE_PATCHES = rule("VIRANTS_CAPTURE", "adjacent") == "connected";

// A cell holds a color from 1 to 5, or its owner.
const int ME = -1, OPPONENT = -2;
using Board = std::vector<std::vector<int>>;
using Cells = std::vector<std::pair<int, int>>;

Cells neighbors(int row, int col) {
    int slant = row % 2 == SHIFTED_ROWS ? col + 1 : col - 1;
    return {{row, col - 1}, {row, col + 1},   {row - 1, col},
            {row + 1, col}, {row - 1, slant}, {row + 1, slant}};
}

// Makes a move, and returns the number of cells that it took.
int play(Board &board, int player, int color) {
    int rows = board.size(), cols = board[0].size(), taken = 0;
    Cells spreading;
    for (int row = 0; row < rows; row++)
        for (int col = 0; col < cols; col++)
            if (board[row][col] == player) spreading.push_back({row, col});
    while (!spreading.empty()) {
        auto [row, col] = spreading.back();
        spreading.pop_back();
        for (auto [r, c] : neighbors(row, col)) {
            if (r < 0 || r >= rows || c < 0 || c >= cols || board[r][c] != color) continue;
            board[r][c] = player;
            taken++;
            if (WHOLE_PATCHES) spreading.push_back({r, c});
        }
    }
    return taken;
}

// The number of cells that a move of mine would take. It plays on a copy.
int gain(Board board, int color) { return play(board, ME, color); }

int choose(const Board &board) {
    int best = 1;
    for (int color = 2; color <= 5; color++)
        if (gain(board, color) > gain(board, best)) best = color;
    return best;
}

bool is_blocked(const Board &board) {
    for (int color = 1; color <= 5; color++)
        if (gain(board, color) > 0) return false;
    return true;
}

int main() {
    // The rows come first, and then the seat: 0 moves first.
    Board board;
    std::string line;
    while (std::cin >> line && line.size() > 1) {
        board.emplace_back();
        for (char digit : line) board.back().push_back(digit - '0');
    }
    if (board.empty()) return 1;
    bool my_turn = line == "0";
    // The first player has the left start, or the lower one if they share a column.
    int owner = my_turn ? ME : OPPONENT;
    for (size_t col = 0; col < board[0].size(); col++)
        for (int row = board.size() - 1; row >= 0; row--)
            if (board[row][col] == 0) {
                board[row][col] = owner;
                owner = owner == ME ? OPPONENT : ME;
            }

    int moves_left = std::stoi(rule("VIRANTS_MOVE_LIMIT", "100"));
    for (; moves_left > 0 && !is_blocked(board); my_turn = !my_turn) {
        int color;
        if (my_turn) {
            color = choose(board);
            std::cout << color << std::endl;
            moves_left--;
        } else if (!(std::cin >> color)) {
            break;
        }
        play(board, my_turn ? ME : OPPONENT, color);
    }
}
