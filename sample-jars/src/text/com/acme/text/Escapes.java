package com.acme.text;

import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** A spread of instructions: sparse switches, wide increments, arrays, monitors and lambdas. */
public class Escapes<T extends Comparable<T>> {
    public enum Style { XML, NONE }

    public static String entity(String name) {
        switch (name) {
            case "amp": return "&";
            case "lt": return "<";
            case "gt": return ">";
            case "quot": return "\"";
            case "apos": return "'";
            case "nbsp": return "\u00a0";
            case "copy": return "\u00a9";
            case "euro": return "\u20ac";
            case "hellip": return "\u2026";
            case "mdash": return "\u2014";
            default: return null;
        }
    }

    public double weigh(int rows, int... columns) {
        double[][] grid = new double[rows][columns.length];
        long[] sums = new long[rows];
        int position = 0;
        synchronized (this) {
            for (double[] row : grid) {
                position += 1000;
                sums[0] += row.length + position + 5_000_000_000L;
            }
        }
        return sums[0] * 0.25f;
    }

    public void sort(List<T> items, Map<String, ? extends T> byName) {
        items.addAll(byName.values());
        items.sort(Comparator.comparing(item -> item.toString().length()));
        items.removeIf(byName::containsValue);
    }
}
