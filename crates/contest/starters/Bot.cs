// A Virus Attack bot that takes the most cells that it can. Make `Choose` smarter.
// Print debugging text to Console.Error: standard output is for moves.

using System;
using System.Collections.Generic;

static class Bot {
    // The referee says which rules it plays by.
    static readonly int ShiftedRows = Setting("VIRANTS_LAYOUT", "odd-r") == "even-r" ? 0 : 1;
    static readonly bool WholePatches = Setting("VIRANTS_CAPTURE", "adjacent") == "connected";
    static readonly int MoveLimit = int.Parse(Setting("VIRANTS_MOVE_LIMIT", "100"));

    // A cell holds a color from 1 to 5, or its owner.
    const int Me = -1, Opponent = -2;

    static int Choose(int[,] board) {
        int best = 1;
        for (int color = 2; color <= 5; color++)
            if (Gain(board, color) > Gain(board, best)) best = color;
        return best;
    }

    static int[][] Neighbors(int row, int col) {
        int slant = row % 2 == ShiftedRows ? col + 1 : col - 1;
        return new[] {
            new[] {row, col - 1}, new[] {row, col + 1},   new[] {row - 1, col},
            new[] {row + 1, col}, new[] {row - 1, slant}, new[] {row + 1, slant},
        };
    }

    // Makes a move, and returns the number of cells that it took.
    static int Play(int[,] board, int player, int color) {
        int rows = board.GetLength(0), cols = board.GetLength(1), taken = 0;
        var spreading = new Queue<int[]>();
        for (int row = 0; row < rows; row++)
            for (int col = 0; col < cols; col++)
                if (board[row, col] == player) spreading.Enqueue(new[] {row, col});
        while (spreading.Count > 0) {
            int[] source = spreading.Dequeue();
            foreach (int[] cell in Neighbors(source[0], source[1])) {
                int r = cell[0], c = cell[1];
                if (r < 0 || r >= rows || c < 0 || c >= cols || board[r, c] != color) continue;
                board[r, c] = player;
                taken++;
                if (WholePatches) spreading.Enqueue(cell);
            }
        }
        return taken;
    }

    // The number of cells that a move of mine would take. It plays on a copy.
    static int Gain(int[,] board, int color) {
        return Play((int[,])board.Clone(), Me, color);
    }

    static bool IsBlocked(int[,] board) {
        for (int color = 1; color <= 5; color++)
            if (Gain(board, color) > 0) return false;
        return true;
    }

    static string Setting(string name, string usual) {
        return Environment.GetEnvironmentVariable(name) ?? usual;
    }

    static void Main() {
        // The rows come first, and then the seat: 0 moves first.
        var lines = new List<string>();
        string line;
        while ((line = Console.ReadLine().Trim()).Length > 1) lines.Add(line);
        bool myTurn = line == "0";
        var board = new int[lines.Count, lines[0].Length];
        // The first player has the left start, or the lower one if they share a column.
        int owner = myTurn ? Me : Opponent;
        for (int col = 0; col < lines[0].Length; col++)
            for (int row = lines.Count - 1; row >= 0; row--) {
                board[row, col] = lines[row][col] - '0';
                if (board[row, col] == 0) {
                    board[row, col] = owner;
                    owner = owner == Me ? Opponent : Me;
                }
            }

        for (int movesLeft = MoveLimit; movesLeft > 0 && !IsBlocked(board); myTurn = !myTurn) {
            if (myTurn) {
                int color = Choose(board);
                Console.WriteLine(color);
                Console.Out.Flush();
                Play(board, Me, color);
                movesLeft--;
            } else {
                if ((line = Console.ReadLine()) == null) break;
                Play(board, Opponent, int.Parse(line));
            }
        }
    }
}
