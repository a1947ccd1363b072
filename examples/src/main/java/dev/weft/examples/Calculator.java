package dev.weft.examples;

import dev.weft.control.Deep;
import java.math.BigInteger;
import java.text.ParseException;

/**
 * A recursive-descent parser that no nesting can overflow. Given no expression, it evaluates one that is inside a million
 * brackets.
 *
 * <pre>./weft run examples/src/main/java/dev/weft/examples/Calculator.java '2 * (3 + -4)'</pre>
 */
public final class Calculator {
    private final String text;
    private int position;

    private Calculator(String text) {
        this.text = text;
    }

    static BigInteger evaluate(String text) throws ParseException {
        Calculator calculator = new Calculator(text);
        BigInteger value = calculator.sum();
        if (calculator.position < text.length()) {
            throw calculator.expected("+, - or *");
        }
        return value;
    }

    @Deep
    private BigInteger sum() throws ParseException {
        BigInteger value = product();
        while (true) {
            if (accept('+')) {
                value = value.add(product());
            } else if (accept('-')) {
                value = value.subtract(product());
            } else {
                return value;
            }
        }
    }

    @Deep
    private BigInteger product() throws ParseException {
        BigInteger value = factor();
        while (accept('*')) {
            value = value.multiply(factor());
        }
        return value;
    }

    @Deep
    private BigInteger factor() throws ParseException {
        if (accept('-')) {
            return factor().negate();
        }
        if (!accept('(')) {
            return number();
        }
        BigInteger value = sum();
        if (!accept(')')) {
            throw expected("a closing bracket");
        }
        return value;
    }

    private BigInteger number() throws ParseException {
        int start = position;
        while (position < text.length() && Character.isDigit(text.charAt(position))) {
            position++;
        }
        if (position == start) {
            throw expected("a number");
        }
        return new BigInteger(text.substring(start, position));
    }

    private boolean accept(char symbol) {
        while (position < text.length() && Character.isWhitespace(text.charAt(position))) {
            position++;
        }
        boolean found = position < text.length() && text.charAt(position) == symbol;
        position += found ? 1 : 0;
        return found;
    }

    private ParseException expected(String what) {
        return new ParseException("expected " + what + " at character " + (position + 1), position);
    }

    public static void main(String[] args) {
        String nested = "(1+".repeat(1_000_000) + "0" + ")".repeat(1_000_000);
        try {
            System.out.println(evaluate(args.length == 0 ? nested : String.join(" ", args)));
        } catch (ParseException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }
}
