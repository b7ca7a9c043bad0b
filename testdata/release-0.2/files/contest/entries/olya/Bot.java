// A Virus Attack bot that takes the most cells that it can. Make `choose` smarter.
// Print debugging text to System.err: standard output is for moves.

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayDeque;
import java.util.ArrayList;

public class Bot {
    // The referee says which rules it plays by.
    static final int SHIFTED_ROWS = "even-r".equals(System.getenv("VIRANTS_LAYOUT")) ? 0 : 1;
    static final boolean WHOLE_PATCHES = "connected".equals(System.getenv("VIRANTS_CAPTURE"));
    static final String MOVE_LIMIT = System.getenv().getOrDefault("VIRANTS_MOVE_LIMIT", "100");

    // A cell holds a color from 1 to 5, or its owner.
    static final int ME = -1, OPPONENT = -2;

    static int choose(int[][] board) {
        int best = 1;
        for (int color = 2; color <= 5; color++)
            if (gain(board, color) > gain(board, best)) best = color;
        return best;
    }

    static int[][] neighbors(int row, int col) {
        int slant = row % 2 == SHIFTED_ROWS ? col + 1 : col - 1;
        return new int[][] {{row, col - 1}, {row, col + 1},   {row - 1, col},
                            {row + 1, col}, {row - 1, slant}, {row + 1, slant}};
    }

    // Makes a move, and returns the number of cells that it took.
    static int play(int[][] board, int player, int color) {
        int rows = board.length, cols = board[0].length, taken = 0;
        ArrayDeque<int[]> spreading = new ArrayDeque<>();
        for (int row = 0; row < rows; row++)
            for (int col = 0; col < cols; col++)
                if (board[row][col] == player) spreading.add(new int[] {row, col});
        while (!spreading.isEmpty()) {
            int[] source = spreading.remove();
            for (int[] cell : neighbors(source[0], source[1])) {
                int r = cell[0], c = cell[1];
                if (r < 0 || r >= rows || c < 0 || c >= cols || board[r][c] != color) continue;
                board[r][c] = player;
                taken++;
                if (WHOLE_PATCHES) spreading.add(cell);
            }
        }
        return taken;
    }

    // The number of cells that a move of mine would take. It plays on a copy.
    static int gain(int[][] board, int color) {
        int[][] copy = new int[board.length][];
        for (int row = 0; row < board.length; row++) copy[row] = board[row].clone();
        return play(copy, ME, color);
    }

    static boolean isBlocked(int[][] board) {
        for (int color = 1; color <= 5; color++)
            if (gain(board, color) > 0) return false;
        return true;
    }

    public static void main(String[] args) throws IOException {
        // The rows come first, and then the seat: 0 moves first.
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        ArrayList<String> lines = new ArrayList<>();
        String line;
        while ((line = input.readLine().trim()).length() > 1) lines.add(line);
        boolean myTurn = line.equals("0");
        int[][] board = new int[lines.size()][lines.get(0).length()];
        // The first player has the left start, or the lower one if they share a column.
        int owner = myTurn ? ME : OPPONENT;
        for (int col = 0; col < board[0].length; col++)
            for (int row = board.length - 1; row >= 0; row--) {
                board[row][col] = lines.get(row).charAt(col) - '0';
                if (board[row][col] == 0) {
                    board[row][col] = owner;
                    owner = owner == ME ? OPPONENT : ME;
                }
            }

        int movesLeft = Integer.parseInt(MOVE_LIMIT);
        for (; movesLeft > 0 && !isBlocked(board); myTurn = !myTurn) {
            if (myTurn) {
                int color = choose(board);
                System.out.println(color);
                System.out.flush();
                play(board, ME, color);
                movesLeft--;
            } else {
                if ((line = input.readLine()) == null) break;
                play(board, OPPONENT, Integer.parseInt(line.trim()));
            }
        }
    }
}
