package dev.weft.examples;

import dev.weft.Blocking;
import dev.weft.Cancelled;
import dev.weft.RetryPolicy;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.durable.DatabaseException;
import dev.weft.durable.Durable;
import dev.weft.durable.Engine;
import dev.weft.durable.Run;
import dev.weft.durable.RunFailedException;
import dev.weft.durable.Snapshots;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.NoSuchElementException;

/** An order workflow to kill, edit and restart; docs/durable.md walks through it. */
public final class Orders {
    private static final String USAGE = """
            usage: Orders FILE place ID ITEM...   start an order
                   Orders FILE work               take orders forward until killed
                   Orders FILE confirm ID NAME    say who received an order, and wait for its receipt
                   Orders FILE cancel ID""";

    record Order(List<String> items) {}

    record Receipt(String charge, String receivedBy) {}

    private Orders() {}

    @Durable("order")
    @Suspends
    static Receipt order(Run run, Order order) throws SQLException {
        String charge = run.step("charge", RetryPolicy.attempts(5), key -> charge(run.id(), key));
        try {
            for (String item : order.items()) {
                run.stepDo("ship", key -> ship(run.id(), item));
            }
            String receivedBy = run.awaitSignal("delivered", String.class, Duration.ofDays(14));
            run.transactionDo("book", connection -> book(connection, run.id(), charge));
            return new Receipt(charge, receivedBy == null ? "nobody" : receivedBy);
        } catch (Cancelled cancelled) {
            run.stepDo("refund", key -> say(run.id(), "refunded " + charge));
            throw cancelled;
        }
    }

    /** A payment provider would take the key, and charge once however often it is called. */
    private static String charge(String id, String key) {
        String charge = "ch-" + Integer.toHexString(key.hashCode());
        say(id, "charged " + charge);
        return charge;
    }

    /** Slow, so that there is time to kill the worker. */
    @Suspends
    private static void ship(String id, String item) {
        say(id, "packing " + item);
        Weft.sleep(Duration.ofSeconds(2));
        say(id, "shipped " + item);
    }

    private static void book(Connection connection, String id, String charge) throws SQLException {
        try (var create = connection.createStatement()) {
            create.execute("CREATE TABLE IF NOT EXISTS sales (id TEXT, charge TEXT)");
        }
        try (var insert = connection.prepareStatement("INSERT INTO sales VALUES (?, ?)")) {
            insert.setString(1, id);
            insert.setString(2, charge);
            insert.executeUpdate();
        }
    }

    private static void say(String id, String what) {
        System.out.println(id + ": " + what);
    }

    /** A method of its own, so that {@code weft runs check} can call it. */
    static Snapshots snapshots() {
        return Snapshots.builder().allow(Order.class, Receipt.class).build();
    }

    @Blocking
    public static void main(String[] args) throws InterruptedException {
        String command = args.length < 2 ? "" : args[1];
        boolean valid = switch (command) {
            case "place" -> args.length >= 4;
            case "work" -> args.length == 2;
            case "confirm" -> args.length == 4;
            case "cancel" -> args.length == 3;
            default -> false;
        };
        if (!valid) {
            System.err.println(USAGE);
            System.exit(2);
        }
        try (Engine engine = Engine.sqlite(Path.of(args[0]), snapshots())) {
            switch (command) {
                case "place" -> {
                    Order order = new Order(List.of(args).subList(3, args.length));
                    say(args[2], engine.start("order", args[2], order) ? "placed" : "was placed before");
                }
                case "confirm" -> {
                    engine.signal(args[2], "delivered", args[3]);
                    say(args[2], engine.<Receipt>result(args[2]).toString());
                }
                case "cancel" -> say(args[2], engine.cancel(args[2]) ? "cancelling" : "has already ended");
                default -> {
                    engine.register("order", Orders::order);
                    Thread.currentThread().join();
                }
            }
        } catch (DatabaseException
                | RunFailedException
                | IllegalArgumentException
                | IllegalStateException
                | NoSuchElementException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }
}
