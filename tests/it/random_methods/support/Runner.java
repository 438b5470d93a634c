package support;

import java.io.ObjectStreamClass;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * Runs the classes that a file lists from each of several folders, and prints where one differs from the first.
 * The JVM verifies them all, since no loader of its own defines them.
 */
public final class Runner {
    private static final int[] INTS = {0, 1, 2, -7, 12, 1_000_003};

    public static void main(String[] arguments) throws Exception {
        for (String name : Files.readAllLines(Path.of(arguments[0]))) {
            List<String> expected;
            try {
                expected = observe(arguments[1], name);
            } catch (VerifyError | ClassFormatError compilerBug) {
                System.out.println("invalid " + name + " " + compilerBug.toString().lines().findFirst().get());
                continue;
            }
            for (int folder = 2; folder < arguments.length; folder++) {
                compare(expected, arguments[folder], name);
            }
            System.out.println("compared " + name);
        }
    }

    private static void compare(List<String> expected, String folder, String name) throws Exception {
        String heading = "differs " + folder + "/" + name + ": ";
        try {
            List<String> actual = observe(folder, name);
            for (int i = 0; i < expected.size(); i++) {
                if (!expected.get(i).equals(actual.get(i))) {
                    System.out.println(heading + "\n  before " + expected.get(i) + "\n  after  " + actual.get(i));
                    return;
                }
            }
        } catch (LinkageError error) {
            System.out.println(heading + error);
        }
    }

    private static List<String> observe(String folder, String name) throws Exception {
        List<String> observations = new ArrayList<>();
        try (URLClassLoader loader = new URLClassLoader(new URL[] {Path.of(folder).toUri().toURL()})) {
            Trace.take();
            Class<?> subject = Class.forName(name, true, loader);
            observations.add("initialiser: " + Trace.take());
            observations.add("serialVersionUID: " + ObjectStreamClass.lookup(subject).getSerialVersionUID());
            Method[] methods = subject.getDeclaredMethods();
            Arrays.sort(methods, Comparator.comparing(Method::getName));
            for (Method method : methods) {
                if (!method.getName().startsWith("run")) {
                    continue;
                }
                for (int input : INTS) {
                    call(method, input);
                    observations.add(method.getName() + "(" + input + "): " + Trace.take());
                }
            }
        }
        return observations;
    }

    private static void call(Method method, int input) throws Exception {
        String text = input == 2 ? null : Trace.word(input);
        int[] array = input == -7 ? null : new int[] {input, 4, -1, 9};
        try {
            method.invoke(null, input, input * 0x1_0000_0001L + 3, input / 4.0, text, array);
        } catch (InvocationTargetException wrapper) {
            Trace.log(wrapper.getCause());
        }
        Trace.logLocks();
    }
}
