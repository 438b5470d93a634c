package com.acme.advice;

/** Two asserts, before and after they move. */
final class Asserts {
    static final class Before {
        static int run(int[] cells, int from, int to, int scale) {
            assert from >= 0 && from <= to : "bad range " + from + ".." + to;
            assert to <= cells.length : "range ends at " + to + " of " + cells.length;
            int sum = 0;
            for (int i = from; i < to; i++) {
                sum += cells[i] * scale;
            }
            return sum;
        }
    }

    static final class After {
        static int run(int[] cells, int from, int to, int scale) {
            checkRange(cells, from, to);
            int sum = 0;
            for (int i = from; i < to; i++) {
                sum += cells[i] * scale;
            }
            return sum;
        }

        private static void checkRange(int[] cells, int from, int to) {
            assert from >= 0 && from <= to : "bad range " + from + ".." + to;
            assert to <= cells.length : "range ends at " + to + " of " + cells.length;
        }
    }
}
