package dev.weft.benchmarks.durable;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Output;
import dev.weft.Blocking;
import dev.weft.Suspends;
import dev.weft.durable.Durable;
import dev.weft.durable.Run;
import dev.weft.durable.Snapshots;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What a step costs when the run holds much. First, the log that a conversation writes as it grows to 1.6 MB of random
 * text. Then steps a second, each changing one record of a list, against a loop that serializes the list with Kryo and
 * commits it with one prepared {@code UPDATE}. Each argument is a {@link Target}.
 */
public final class LargeStates {
    private static final int CONVERSATION_BYTES = 1_600_000;

    /** The JIT compiles a step fully only after some 15,000 of them. */
    private static final int WARM_UP_ROUNDS = 8;

    private static final int ROUNDS = 5;

    /** About 100 bytes. */
    public record Line(int number, long cents, String text) {}

    /** A list of so many records, and how many steps to take on it. */
    public record Load(int records, int steps) {}

    private LargeStates() {}

    @Durable("converse")
    @Suspends
    static int converse(Run run, int count) {
        List<Line> messages = new ArrayList<>();
        while (messages.size() < count) {
            Line message = run.step("reply", key -> line(messages.size(), CONVERSATION_BYTES / count));
            messages.add(message);
        }
        return messages.size();
    }

    @Durable("revise")
    @Suspends
    static int revise(Run run, Load load) {
        List<Line> lines = lines(load.records);
        for (int i = 0; i < load.steps; i++) {
            int number = i;
            Line line = run.step("revise", key -> line(-number, 88));
            lines.set(i % load.records, line);
        }
        return lines.size();
    }

    private static void reviseWithKryo(Connection connection, Load load) throws SQLException {
        Kryo kryo = new Kryo();
        kryo.register(ArrayList.class);
        kryo.register(Line.class);
        List<Line> lines = lines(load.records);
        try (Output output = new Output(4_096, -1);
                PreparedStatement update = connection.prepareStatement("UPDATE peer SET state = ? WHERE id = 1")) {
            for (int i = 0; i < load.steps; i++) {
                lines.set(i % load.records, line(-i, 88));
                output.reset();
                kryo.writeObject(output, lines);
                update.setBytes(1, output.toBytes());
                update.executeUpdate();
            }
        }
    }

    private static List<Line> lines(int count) {
        return IntStream.range(0, count).mapToObj(i -> line(i, 88)).collect(Collectors.toCollection(ArrayList::new));
    }

    private static Line line(int number, int length) {
        byte[] bytes = new byte[length * 3 / 4];
        ThreadLocalRandom.current().nextBytes(bytes);
        return new Line(number, number * 100L, Base64.getEncoder().encodeToString(bytes));
    }

    @Blocking
    public static void main(String[] args) throws Exception {
        Snapshots snapshots = Snapshots.builder().allow(Line.class, Load.class).build();
        for (String where : args) {
            for (int messages : new int[] {400, 1_000}) {
                try (Target target = new Target(where, snapshots)) {
                    target.engine.register("converse", LargeStates::converse);
                    long before = target.logged();
                    target.engine.start("converse", "conversation", messages);
                    target.engine.result("conversation");
                    System.out.printf(
                            "%s: %d messages wrote %.1f MB of log%n",
                            target.name, messages, (target.logged() - before) / 1e6);
                }
            }
            try (Target target = new Target(where, snapshots)) {
                target.engine.register("revise", LargeStates::revise);
                target.execute("CREATE TABLE peer (id INTEGER PRIMARY KEY, state BYTEA)");
                target.execute("INSERT INTO peer VALUES (1, NULL)");
                compare(target, new Load(10, 2_000), WARM_UP_ROUNDS);
                compare(target, new Load(10_000, 50), 1);
            }
        }
    }

    @Blocking
    private static void compare(Target target, Load load, int warmUpRounds) throws SQLException {
        double[] ours = new double[ROUNDS];
        double[] theirs = new double[ROUNDS];
        for (int round = -warmUpRounds; round < ROUNDS; round++) {
            String id = UUID.randomUUID().toString();
            long start = System.nanoTime();
            target.engine.start("revise", id, load);
            target.engine.result(id);
            long middle = System.nanoTime();
            reviseWithKryo(target.connection, load);
            ours[Math.max(0, round)] = load.steps * 1e9 / (middle - start);
            theirs[Math.max(0, round)] = load.steps * 1e9 / (System.nanoTime() - middle);
        }
        System.out.printf(
                "%s, %d records: Weft %.0f steps/s, JDBC with Kryo %.0f, ratio %.2f%n",
                target.name,
                load.records,
                Steps.median(ours),
                Steps.median(theirs),
                Steps.median(ours) / Steps.median(theirs));
    }
}
