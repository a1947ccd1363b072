package dev.weft.durable;

import dev.weft.Suspends;
import dev.weft.Weft;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

/** The process that {@link CrashTest} kills. It ends by itself if the test goes away. */
final class CrashWorker {
    static final int ROUNDS = 3;
    static final Duration LEASE = Duration.ofSeconds(2);

    private CrashWorker() {}

    public static void main(String[] args) throws IOException {
        Engine engine = new TestDatabase(args[0]).open(Snapshots.builder().build(), new Engine.Options(8, LEASE));
        engine.register("ledger", CrashWorker::ledger);
        System.out.println("working");
        System.in.readAllBytes();
        Runtime.getRuntime().halt(0);
    }

    @Durable("ledger")
    @Suspends
    static int ledger(Run run, int pauseMillis) throws SQLException {
        int total = 0;
        for (int round = 0; round < ROUNDS; round++) {
            int number = round;
            String key = run.step("call", given -> {
                Weft.sleep(Duration.ofMillis(pauseMillis));
                return given;
            });
            int amount = run.awaitSignal("pay", Integer.class);
            run.transactionDo("book", connection -> book(connection, run.id() + " " + number + " " + amount, key));
            total += amount;
            run.sleep("rest", Duration.ofMillis(5));
        }
        return total;
    }

    /** The table has no key, so an entry that was booked twice would show. */
    private static void book(Connection connection, String entry, String key) throws SQLException {
        try (var insert = connection.prepareStatement("INSERT INTO ledger VALUES (?, ?)")) {
            insert.setString(1, entry);
            insert.setString(2, key);
            insert.executeUpdate();
        }
    }
}
