package dev.weft.durable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Blocking;
import dev.weft.Cancelled;
import dev.weft.Coroutine;
import dev.weft.Generator;
import dev.weft.IntGenerator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.AbstractMap.SimpleEntry;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What version 1 of the format and the schema wrote, on JDK 17. Every later release must open these files, so they are
 * never written again: if this test fails, the reader is wrong.
 */
@Blocking
class Version1Test {
    private static byte[] fixture(String name) throws IOException {
        try (var in = Version1Test.class.getResourceAsStream("/version1/" + name)) {
            return in.readAllBytes();
        }
    }

    private static <T> T load(String name, Class<T> type) throws IOException {
        return type.cast(ValuesTest.SNAPSHOTS.load(fixture(name)));
    }

    @Test
    void values() throws IOException {
        assertThat(((List<?>) load("values.bin", Generator.class).next()).toArray())
                .isEqualTo(ValuesTest.samples().toArray());
    }

    @Test
    void valuesWithIdentity() throws IOException {
        List<?> values = (List<?>) load("objects.bin", Generator.class).next();
        assertThat(values.subList(2, values.size()))
                .hasToString("[ab, 1, 2, true, a, [1, 2], [1, 3], [1], a+, [a], [a]]");
        ValuesTest.Link link = (ValuesTest.Link) values.get(0);
        assertThat(link.next == link && link.id == 7).isTrue();
        assertThat((Throwable) values.get(1))
                .isInstanceOf(ValuesTest.Declined.class)
                .hasMessage("no")
                .hasCauseInstanceOf(IOException.class);
    }

    @Test
    void valuesWithHiddenParts() throws IOException {
        List<?> values = (List<?>) load("wrapped.bin", Generator.class).next();
        assertThat(((Map<?, ?>) values.get(0)).get("AGE")).isEqualTo(1);
        assertThat(((Set<?>) values.get(1)).contains("AGE")).isTrue();
        assertThat(values.get(2)).isInstanceOf(SimpleEntry.class).hasToString("a=1");
        SQLException suppressed = (SQLException) ((Cancelled) values.get(3)).getSuppressed()[0];
        assertThat(suppressed.getSQLState()).isEqualTo("23505");
        assertThat(suppressed.getErrorCode()).isEqualTo(19);
    }

    @Test
    @SuppressWarnings("unchecked")
    void stacks() throws IOException {
        assertThat(load("nested.bin", Generator.class).stream().toList()).containsExactly(2, 3);
        assertThat(load("loop.bin", Generator.class).stream().toList()).containsExactly("b", "c");
        assertThat(load("ints.bin", IntGenerator.class).stream().limit(2)).containsExactly(-2, -1);
        assertThat(load("coroutine.bin", Coroutine.class).resume(null)).isEqualTo(-5);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void runsInEachState(boolean sqlite, @TempDir Path folder) throws Exception {
        try (TestDatabase database = sqlite ? TestDatabase.sqlite(folder) : TestDatabase.postgres()) {
            if (sqlite) {
                Files.write(database.file(), fixture("sqlite.db"));
            } else {
                database.sql(Build.resource("version1/postgres.sql"));
            }
            Flows flows = new Flows();
            flows.gate.release();
            Engine engine = database.open(flows.snapshots, Engine.Options.DEFAULT);
            assertThat(engine.check()).isEmpty();
            assertThat(engine.unchecked()).extracting(RunInfo::id).containsExactly("awaiting", "sleeping", "stepping");
            engine.signal("awaiting", "number", 3);
            engine.cancel("sleeping");
            engine.retry("committed");
            flows.registeredOn(engine);

            assertThat(engine.<List<String>>result("new")).hasSize(2);
            assertThat(engine.<List<String>>result("done")).hasSize(1);
            assertThat(engine.<String>result("stepping")).isEqualTo("in!");
            assertThat(engine.<List<Integer>>result("awaiting")).containsExactly(1, 2, 3);
            assertThat(engine.<List<String>>result("committed")).containsExactly("0");
            assertThatThrownBy(() -> engine.result("sleeping")).isInstanceOf(CancellationException.class);
            assertThat(flows.events).contains("undone").doesNotContain("first", "booked");
        }
    }
}
