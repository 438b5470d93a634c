package com.acme.shop;

import java.util.Arrays;
import java.util.List;

/** Never hot. Its static initializer is big, and error messages make {@link #parse} big. */
public final class Address {
    private static final List<String> COUNTRIES = Arrays.asList(
        "AT", "BE", "BG", "CH", "CY", "CZ", "DE", "DK", "EE", "ES", "FI", "FR", "GB", "GR", "HR",
        "HU", "IE", "IS", "IT", "LI", "LT", "LU", "LV", "MT", "NL", "NO", "PL", "PT", "RO", "SE",
        "SI", "SK", "AD", "AL", "BA", "FO", "GI", "MC", "MD", "ME", "MK", "RS", "SM", "TR", "UA",
        "VA", "AU", "BR", "CA", "CN", "IN", "JP", "KR", "MX", "NZ", "SG", "US", "ZA", "AR", "CL");

    final String[] lines;

    private Address(String... lines) {
        this.lines = lines;
    }

    public static Address parse(int row, String[] cells) {
        if (cells.length != 4) {
            throw new IllegalArgumentException("row " + row + " has " + cells.length + " cells: " + Arrays.toString(cells));
        }
        String street = cells[0].trim(), town = cells[1].trim(), code = cells[2].trim(), country = cells[3].trim();
        if (street.isEmpty() || town.isEmpty()) {
            throw new IllegalArgumentException("row " + row + " lacks a street or a town: '" + street + "', '" + town + "'");
        }
        if (code.length() < 3 || code.length() > 10) {
            throw new IllegalArgumentException("row " + row + ": '" + code + "' is no postcode in " + town + ", " + country);
        }
        if (!COUNTRIES.contains(country)) {
            throw new IllegalArgumentException("row " + row + ": no delivery to " + country + "; choose from " + COUNTRIES);
        }
        return new Address(street, code + " " + town, country);
    }
}
