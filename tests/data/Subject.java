import java.io.File;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A program to record. Its arguments are steps, which it takes in order. */
public class Subject {
    static volatile long sink;

    public static void main(String[] steps) throws Exception {
        for (String step : steps) {
            String[] parts = step.split("=", 2);
            switch (parts[0]) {
                case "work":
                    long end = System.nanoTime() + Long.parseLong(parts[1]) * 1_000_000;
                    while (System.nanoTime() < end) work();
                    break;
                case "until":
                    while (!new File(parts[1]).exists()) Thread.sleep(20);
                    break;
                case "sampled":
                    while (!hasThread("JFR Periodic Tasks")) Thread.sleep(20);
                    break;
                case "touch":
                    new File(parts[1]).createNewFile();
                    break;
                case "halt":
                    Runtime.getRuntime().halt(0);
                    break;
                case "fork":
                    fork(parts[1].split(","));
                    break;
                default:
                    throw new IllegalArgumentException(step);
            }
        }
    }

    static void work() {
        long length = 0;
        for (int i = 0; i < 100_000; i++) length += Integer.toString(i).length();
        sink = length;
    }

    static boolean hasThread(String name) {
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().equals(name)) return true;
        }
        return false;
    }

    /** Passes on this JVM's options as well as its environment, as JMH does. */
    static void fork(String[] steps) throws Exception {
        List<String> command = new ArrayList<>();
        command.add(System.getProperty("java.home") + "/bin/java");
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.add("Subject");
        command.addAll(Arrays.asList(steps));
        System.exit(new ProcessBuilder(command).inheritIO().start().waitFor());
    }
}
