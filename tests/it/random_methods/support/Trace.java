package support;

import java.util.Arrays;

/** Records what a generated method does. It calls no varargs or generic method, so that Java 1.4 can use it. */
public final class Trace {
    public static final Object LOCK0 = new Object(), LOCK1 = new Object(), LOCK2 = new Object();
    private static final StringBuilder events = new StringBuilder();
    private static int fuel;

    /** Returns the events so far, and starts again. */
    public static String take() {
        String taken = events.toString();
        events.setLength(0);
        fuel = 24;
        return taken;
    }

    /** Bounds loops and recursion. */
    public static boolean hasFuel() { return fuel-- > 0; }

    public static boolean log(boolean value) { events.append(value).append(' '); return value; }
    public static byte log(byte value) { events.append(value).append(' '); return value; }
    public static char log(char value) { events.append((int) value).append(' '); return value; }
    public static short log(short value) { events.append(value).append(' '); return value; }
    public static int log(int value) { events.append(value).append(' '); return value; }
    public static long log(long value) { events.append(value).append(' '); return value; }
    public static float log(float value) { log(Float.floatToIntBits(value)); return value; }
    public static double log(double value) { log(Double.doubleToLongBits(value)); return value; }
    public static String log(String value) { events.append(value).append(' '); return value; }
    public static int[] log(int[] value) { log(Arrays.toString(value)); return value; }
    public static double[] log(double[] value) { log(Arrays.toString(value)); return value; }
    public static String[] log(String[] value) { log(Arrays.toString(value)); return value; }
    public static Box log(Box value) { log(String.valueOf(value)); return value; }

    public static Object log(Object value) {
        if (value instanceof Throwable thrown) {
            logThrown(thrown);
        } else {
            log(Arrays.deepToString(new Object[] {value}));
        }
        return value;
    }

    /** A method and its helpers count as one frame, which has the line of the innermost. */
    private static void logThrown(Throwable thrown) {
        log(thrown.toString());
        boolean calledHelper = false;
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (!frame.getClassName().startsWith("Random")) {
                continue;
            }
            if (!calledHelper) {
                log("line " + frame.getLineNumber());
            }
            calledHelper = frame.getMethodName().contains("$part");
        }
        for (Throwable suppressed : thrown.getSuppressed()) {
            logThrown(suppressed);
        }
    }

    public static void logLocks() {
        log(Thread.holdsLock(LOCK0));
        log(Thread.holdsLock(LOCK1));
        log(Thread.holdsLock(LOCK2));
    }

    public static void mayThrow(int choice) {
        switch (choice & 15) {
            case 3 -> throw new IllegalStateException("state " + choice);
            case 5 -> throw new IllegalArgumentException("argument " + choice);
            case 7 -> throw new AssertionError("error " + choice);
            default -> log(choice);
        }
    }

    /** Keeps strings from doubling in each round of a loop. */
    public static String cut(String text) { return text.length() > 12 ? text.substring(text.length() - 12) : text; }

    public static String word(int choice) { return new String[] {"", "a", "b", "Aa", "BB", "none"}[Math.floorMod(choice, 6)]; }
}
