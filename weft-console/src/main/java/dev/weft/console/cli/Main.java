package dev.weft.console.cli;

import java.io.PrintWriter;
import java.util.List;

/** {@code weft runs}, with {@code console} among its commands. */
public final class Main {
    private Main() {}

    @SuppressWarnings("DefaultCharset") // The terminal's own is the right one.
    public static void main(String[] args) {
        System.exit(dev.weft.durable.cli.Main.execute(
                new PrintWriter(System.out, true),
                new PrintWriter(System.err, true),
                List.of(new ConsoleCommand()),
                args));
    }
}
