package com.acme.shop;

import java.util.function.IntUnaryOperator;

/** Prices orders in a loop, so that the JIT compiler has something to do. */
public final class Main {
    public static void main(String[] args) {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 2000;
        IntUnaryOperator quantity = order -> 1 + order % 40;
        long sum = 0;
        for (int round = 0; round < rounds; round++) {
            sum += round(quantity);
        }
        System.out.println("total: " + sum);
    }

    static long round(IntUnaryOperator quantity) {
        long sum = 0;
        for (int order = 0; order < 20_000; order++) {
            sum += checkout(order, quantity.applyAsInt(order));
        }
        return sum;
    }

    static long checkout(int order, int quantity) {
        return Pricing.total(199 + order % 5000, quantity, order % 30, order % 7 == 0) + Shipping.rate(order % 24, quantity);
    }
}
