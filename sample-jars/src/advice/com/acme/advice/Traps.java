package com.acme.advice;

/** Methods where the obvious advice would be wrong. */
final class Traps {
    static int fallsThrough(int op, int x) {
        switch (op) {
            case 0: x = x * 1001 + 2002;
            case 1: x = x * 1003 + 2004;
            case 2: x = x * 1005 + 2006;
            case 3: x = x * 1007 + 2008;
            default: return x;
        }
    }

    static int logsAndCounts(java.util.logging.Logger log, int a, int b) {
        if (log.isLoggable(java.util.logging.Level.FINE)) {
            a++;
            b++;
            log.fine("a is " + a + " and b is " + b);
        }
        return a + b;
    }
}
