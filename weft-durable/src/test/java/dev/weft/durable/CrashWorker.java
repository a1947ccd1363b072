package dev.weft.durable;

import dev.weft.Suspends;
import dev.weft.Weft;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;

/** The process that {@link CrashTest} kills. It ends by itself if the test goes away. */
final class CrashWorker {
    static final int ROUNDS = 3;
    static final Duration LEASE = Duration.ofSeconds(2);

    private CrashWorker() {}

    public static void main(String[] args) throws IOException {
        Engine engine = new TestDatabase(args[0]).open(Snapshots.builder().build(), new Engine.Options(8, LEASE));
        engine.register("ledger", CrashWorker::ledger);
        engine.register("family", CrashWorker::family);
        engine.register("entry", CrashWorker::entry);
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

    /** Its notes make its state large enough to be written in parts. It returns their hash. */
    @Durable("crash family")
    @Suspends
    static int family(Run run, int pauseMillis) {
        List<String> notes = new ArrayList<>(List.of(note(run.id(), 20_000)));
        for (int round = 0; round < ROUNDS; round++) {
            String prefix = run.id() + " " + round;
            List<Child<String>> children = run.spawnAll("spawn", "entry", List.of(prefix + " a", prefix + " b"));
            List<String> written = run.stepAll("write", List.of(prefix + " c", prefix + " d"), (seed, key) -> {
                Weft.sleep(Duration.ofMillis(seed.endsWith("c") ? 0 : pauseMillis));
                return note(seed, 500);
            });
            notes.addAll(round, written);
            List<String> entries = run.joinAll("join", children);
            notes.addAll(entries);
        }
        return notes.hashCode();
    }

    /** What {@link #family} returns. */
    static int hashOfNotes(String id) {
        List<String> notes = new ArrayList<>(List.of(note(id, 20_000)));
        for (int round = 0; round < ROUNDS; round++) {
            String prefix = id + " " + round;
            notes.addAll(round, List.of(note(prefix + " c", 500), note(prefix + " d", 500)));
            notes.addAll(List.of(prefix + " a", prefix + " b"));
        }
        return notes.hashCode();
    }

    private static String note(String seed, int length) {
        byte[] bytes = new byte[length / 2];
        new Random(seed.hashCode()).nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    /** Books its input, or if a schedule has started it, its id. */
    @Durable("crash entry")
    @Suspends
    static String entry(Run run, String text) throws SQLException {
        String entry = text == null ? run.id() : text;
        run.transactionDo("book", connection -> book(connection, entry, run.id()));
        return entry;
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
