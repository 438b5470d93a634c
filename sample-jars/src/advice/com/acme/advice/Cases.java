package com.acme.advice;

/** A method that is all switch, before and after its last cases move. */
final class Cases {
    static final class Before {
        static int run(int op, int a, int b) {
            switch (op) {
                case 0: return a + b;
                case 1: return a - b;
                case 2: return a * b;
                case 3: return a / b;
                case 4: return a % b;
                case 5: return a & b;
                case 6: return a | b;
                case 7: return a ^ b;
                case 8: return a << b;
                case 9: return a >> b;
                default: return 0;
            }
        }
    }

    static final class After {
        static int run(int op, int a, int b) {
            switch (op) {
                case 0: return a + b;
                case 1: return a - b;
                case 2: return a * b;
                case 3: return a / b;
                case 4: return a % b;
                default: return rest(op, a, b);
            }
        }

        private static int rest(int op, int a, int b) {
            switch (op) {
                case 5: return a & b;
                case 6: return a | b;
                case 7: return a ^ b;
                case 8: return a << b;
                case 9: return a >> b;
                default: return 0;
            }
        }
    }
}
