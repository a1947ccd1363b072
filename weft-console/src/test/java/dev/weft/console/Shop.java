package dev.weft.console;

import dev.weft.Blocking;
import dev.weft.RetryPolicy;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.durable.Child;
import dev.weft.durable.Durable;
import dev.weft.durable.Engine;
import dev.weft.durable.Run;
import dev.weft.durable.RunInfo.Status;
import dev.weft.durable.Snapshots;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A worker with two workflows, for a console to look at. */
@Blocking
final class Shop implements AutoCloseable {
    /** The keys of the charges that have been tried. The first try of each fails. */
    private static final Set<String> TRIED = ConcurrentHashMap.newKeySet();

    record Order(String customer, List<String> items) {}

    final Path file;
    final Engine engine;

    Shop(Path folder) {
        file = folder.resolve("shop.db");
        engine = Engine.sqlite(file, Snapshots.builder().allow(Order.class).build());
        engine.register("order", Shop::order);
        engine.register("parcel", Shop::parcel);
    }

    @Durable("order")
    @Suspends
    static String order(Run run, Order order) throws IOException {
        String charge = run.step("charge", RetryPolicy.attempts(2), Shop::charge);
        List<Child<String>> parcels = run.spawnAll("pack", "parcel", order.items());
        List<String> shipped = run.joinAll("packed", parcels);
        run.publish("stage", "shipped");
        String signed = delivery(run, shipped.size());
        return charge + ": " + shipped + " for " + order.customer() + ", " + signed;
    }

    @Durable("delivery")
    @Suspends
    static String delivery(Run run, int parcels) {
        String receiver = run.awaitSignal("delivered", String.class, Duration.ofDays(14));
        return parcels + " signed by " + receiver;
    }

    @Durable("parcel")
    @Suspends
    static String parcel(Run run, String item) {
        return run.step("ship", key -> {
            if (item.startsWith("no ")) {
                throw new IllegalStateException("There is " + item + " in stock");
            }
            return item;
        });
    }

    private static String charge(String key) throws IOException {
        if (TRIED.add(key)) {
            throw new IOException("The payment provider timed out");
        }
        return "ch-2041";
    }

    /** Starts an order, and returns once it waits for its delivery. */
    void ship(String id, String customer, String... items) {
        engine.start("order", id, new Order(customer, List.of(items)));
        while (!engine.find(id).orElseThrow().place().startsWith("delivery")) {
            Weft.sleep(Duration.ofMillis(5));
        }
        await(id, Status.WAITING);
    }

    void await(String id, Status status) {
        while (status(id) != status) {
            Weft.sleep(Duration.ofMillis(5));
        }
    }

    Status status(String id) {
        return engine.find(id).orElseThrow().status();
    }

    void sql(String sql) throws SQLException {
        try (var connection = DriverManager.getConnection("jdbc:sqlite:" + file + "?busy_timeout=10000");
                var statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public void close() {
        engine.close();
    }
}
