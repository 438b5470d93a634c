package com.acme.advice;

/** A switch that sets a variable, before and after its last cases move. */
final class Switch {
    static final class Before {
        static void run(int[] stack, int top, int op) {
            int a = stack[top - 1], b = stack[top], result;
            switch (op) {
                case 0: result = a + b; break;
                case 1: result = a - b; break;
                case 2: result = a * b; break;
                case 3: result = a / b; break;
                case 4: result = a % b; break;
                case 5: result = a & b; break;
                case 6: result = a | b; break;
                case 7: result = a ^ b; break;
                case 8: result = a << b; break;
                case 9: result = a >> b; break;
                default: result = 0;
            }
            stack[top - 1] = result;
            stack[top] = Math.max(stack[top], Math.abs(result)) + Math.min(stack[0], stack[1]);
        }
    }

    static final class After {
        static void run(int[] stack, int top, int op) {
            int a = stack[top - 1], b = stack[top], result;
            switch (op) {
                case 0: result = a + b; break;
                case 1: result = a - b; break;
                case 2: result = a * b; break;
                default: result = apply(op, a, b);
            }
            stack[top - 1] = result;
            stack[top] = Math.max(stack[top], Math.abs(result)) + Math.min(stack[0], stack[1]);
        }

        private static int apply(int op, int a, int b) {
            int result;
            switch (op) {
                case 3: result = a / b; break;
                case 4: result = a % b; break;
                case 5: result = a & b; break;
                case 6: result = a | b; break;
                case 7: result = a ^ b; break;
                case 8: result = a << b; break;
                case 9: result = a >> b; break;
                default: result = 0;
            }
            return result;
        }
    }
}
