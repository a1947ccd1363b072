package dev.weft.durable.jdbc;

import dev.weft.durable.jdbc.CheckpointSql.Column;
import dev.weft.durable.jdbc.CheckpointSql.Kind;
import dev.weft.durable.store.Effects;
import dev.weft.durable.store.Rows.Change;
import dev.weft.durable.store.Rows.Counters;
import dev.weft.durable.store.Rows.Lease;
import dev.weft.durable.store.Sql;
import java.lang.reflect.Array;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Writes any number of checkpoints in one statement, and so in one round trip, with no lock held across it. Only those
 * with {@link Effects} need more statements, and a transaction around them.
 */
final class PostgresCheckpoints {
    /** Statements to send ahead of the checkpoints, each with a semicolon after it, and their parameters. */
    record Preamble(String sql, List<Object> values) {
        static final Preamble NONE = new Preamble("", List.of());

        int statements() {
            return (int) sql.chars().filter(c -> c == ';').count();
        }
    }

    private final Map<Kind, String> forOne = new EnumMap<>(Kind.class);
    private final Map<Kind, String> forMany = new EnumMap<>(Kind.class);

    PostgresCheckpoints(long leaseMillis) {
        // The heartbeat skips locked rows, so a checkpoint renews its own lease. It does so only once half of the lease
        // has passed, because changing the indexed column makes the write slower.
        String due = "CASE WHEN due < %1$s + %2$d THEN %1$s + %3$d ELSE due END"
                .formatted(Postgres.NOW, leaseMillis / 2, leaseMillis);
        for (Kind kind : Kind.values()) {
            String one = "(SELECT " + list(kind, column -> "?::" + column.type()) + ")";
            String many = "unnest(" + list(kind, column -> "?::" + column.type() + "[]") + ")";
            forOne.put(kind, statement(kind, one, due));
            forMany.put(kind, statement(kind, many, due));
        }
    }

    private static String list(Kind kind, Function<Column, String> part) {
        return kind.parameters().stream().map(part).collect(Collectors.joining(", "));
    }

    private static String statement(Kind kind, String parameters, String due) {
        String constants = kind.constants().stream()
                .map(column -> ", " + column.inStep() + "::" + column.type() + " AS " + column.name())
                .collect(Collectors.joining());
        String from = "FROM (SELECT *" + constants + " FROM " + parameters + " AS given(" + list(kind, Column::name)
                + ")) AS c";
        String update = CheckpointSql.update(from, Postgres.NOW, CheckpointSql.scheduling(due))
                + "RETURNING c.id, c.epoch, " + Counters.COLUMNS;
        return kind != Kind.CONSUMING ? update : """
                WITH written AS (%s, c.consumed),
                  taken AS (SELECT ARRAY(SELECT consumed FROM written WHERE consumed IS NOT NULL) AS numbers),
                  dropped AS (DELETE FROM weft_signal USING taken WHERE sequence = ANY (numbers) AND once IS NULL),
                  emptied AS (UPDATE weft_signal SET payload = NULL FROM taken
                    WHERE sequence = ANY (numbers) AND once IS NOT NULL)
                SELECT * FROM written""".formatted(update);
    }

    /** For each change, its run's counters; or nothing, if its lease has ended. */
    List<Optional<Counters>> write(Connection connection, Preamble preamble, List<Change> group) throws SQLException {
        Kind kind = group.stream().map(Kind::of).max(Comparator.naturalOrder()).orElseThrow();
        @Nullable Object[] values = new Object[1 + kind.parameters().size()];
        values[0] = preamble.values;
        for (int i = 1; i < values.length; i++) {
            Column column = kind.parameters().get(i - 1);
            values[i] = group.size() == 1 ? column.value().apply(group.get(0)) : array(connection, column, group);
        }
        Map<Lease, Counters> written = new HashMap<>();
        String sql = Objects.requireNonNull((group.size() == 1 ? forOne : forMany).get(kind));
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
