package kotlin.jvm.internal;

/** Stands in for Kotlin's checks of parameters, which take the name in their message from the stack. */
public final class Intrinsics {
    public static void checkNotNullParameter(Object value, String name) {
        if (value == null) {
            throw new NullPointerException(new Throwable().getStackTrace()[1].getMethodName() + ", " + name);
        }
    }
}
