package com.acme.shop;

/** Hot, and too big to inline only because of its asserts. */
final class Pricing {
    static long total(long unitCents, int quantity, int discountPercent, boolean member) {
        assert unitCents > 0 && unitCents < 100_000_000 : "unit price " + unitCents + " is out of range";
        assert quantity > 0 && quantity <= 10_000 : "cannot sell " + quantity + " at " + unitCents + " cents";
        assert discountPercent >= 0 && discountPercent <= 100 : "a discount of " + discountPercent + "%";
        long cents = unitCents * quantity;
        if (quantity >= 30) {
            cents -= cents * 12 / 100;
        } else if (quantity >= 20) {
            cents -= cents * 8 / 100;
        } else if (quantity >= 10) {
            cents -= cents * 5 / 100;
        }
        cents -= cents * discountPercent / 100;
        if (member) {
            cents -= Math.min(cents / 20, 2_500);
        }
        long tax = cents < 10_000 ? cents * 7 / 100 : cents * 19 / 100;
        long handling = cents > 50_000 ? 0 : 250 + 15L * quantity;
        return (cents + tax + handling + 2) / 5 * 5;
    }
}
