package dev.weft.durable.jdbc;

import dev.weft.durable.jdbc.CheckpointSql.Column;
import dev.weft.durable.store.Effects;
import dev.weft.durable.store.Rows.Change;
import dev.weft.durable.store.Rows.Counters;
import dev.weft.durable.store.Rows.Lease;
import dev.weft.durable.store.Sql;
import java.lang.reflect.Array;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Writes any number of checkpoints in one statement, and so in one round trip, with no lock held across it. Only those
 * with {@link Effects} need more statements, and a transaction around them.
 */
final class PostgresCheckpoints {
    /** The server sets up every part of a statement each time, so the common cases have leaner ones. */
    private record Statements(String plain, String consuming) {}

    /** Statements to send ahead of the checkpoints, each with a semicolon after it, and their parameters. */
    record Preamble(String sql, List<Object> values) {
        static final Preamble NONE = new Preamble("", List.of());

        int statements() {
            return (int) sql.chars().filter(c -> c == ';').count();
        }
    }

    private final Statements one;
    private final Statements many;

    PostgresCheckpoints(long leaseMillis) {
        // The heartbeat skips locked rows, so a checkpoint renews its own lease. It does so only once half of the lease
        // has passed, because changing the indexed column makes the write slower.
        String due = "CASE WHEN due < %1$s + %2$d THEN %1$s + %3$d ELSE due END"
                .formatted(Postgres.NOW, leaseMillis / 2, leaseMillis);
        String names = " AS c(" + list(Column::name) + ")";
        one = statements("(SELECT " + list(column -> "?::" + column.type()) + ")" + names, due);
        many = statements("unnest(" + list(column -> "?::" + column.type() + "[]") + ")" + names, due);
    }

    private static String list(Function<Column, String> part) {
        return CheckpointSql.COLUMNS.stream().map(part).collect(Collectors.joining(", "));
    }

    private static Statements statements(String source, String due) {
        String update = CheckpointSql.update(source, Postgres.NOW, CheckpointSql.scheduling(due))
                + "RETURNING c.id, c.epoch, " + Counters.COLUMNS;
        return new Statements(update, """
                WITH written AS (%s, c.consumed),
                  taken AS (SELECT ARRAY(SELECT consumed FROM written WHERE consumed IS NOT NULL) AS numbers),
                  dropped AS (DELETE FROM weft_signal USING taken WHERE sequence = ANY (numbers) AND once IS NULL),
                  emptied AS (UPDATE weft_signal SET payload = NULL FROM taken
                    WHERE sequence = ANY (numbers) AND once IS NOT NULL)
                SELECT * FROM written""".formatted(update));
    }

    /** For each change, its run's counters; or nothing, if its lease has ended. */
    List<Optional<Counters>> write(Connection connection, Preamble preamble, List<Change> group) throws SQLException {
        @Nullable Object[] values = new Object[1 + CheckpointSql.COLUMNS.size()];
        values[0] = preamble.values;
        for (int i = 1; i < values.length; i++) {
            Column column = CheckpointSql.COLUMNS.get(i - 1);
            values[i] = group.size() == 1 ? column.value().apply(group.get(0)) : array(connection, column, group);
        }
        Statements statements = group.size() == 1 ? one : many;
        boolean consumes = group.stream().anyMatch(change -> change.consumed() != null);
        Map<Lease, Counters> written = new HashMap<>();
        String sql = consumes ? statements.consuming : statements.plain;
        Sql.queryAfter(
                        preamble.statements(),
                        connection,
                        preamble.sql.isEmpty() ? sql : preamble.sql + sql,
                        row -> Map.entry(new Lease(row.getString(1), row.getLong(2)), Counters.read(row)),
                        values)
                .forEach(entry -> written.put(entry.getKey(), entry.getValue()));
        List<Optional<Counters>> outcomes = group.stream()
                .map(change -> Optional.ofNullable(written.get(change.lease())))
                .toList();
        Effects.apply(connection, Postgres.NOW, group, outcomes);
        return outcomes;
    }

    private static Object array(Connection connection, Column column, List<Change> group) throws SQLException {
        Class<?> type = switch (column.type()) {
            case "text" -> String.class;
            case "int8" -> Long.class;
            default -> byte[].class;
        };
        Object[] elements =
                group.stream().map(column.value()).toArray(size -> (Object[]) Array.newInstance(type, size));
        return connection.createArrayOf(column.type(), elements);
    }
}
