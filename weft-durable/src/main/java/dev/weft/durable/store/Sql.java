package dev.weft.durable.store;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs statements through JDBC. Values are always parameters; a collection stands for its elements. */
public final class Sql {
    public interface Reader<T> {
        T read(ResultSet row) throws SQLException;
    }

    /** The most ids that one statement is given. */
    static final int PAGE = 500;

    private Sql() {}

    public static <T> List<T> query(Connection connection, String sql, Reader<T> reader, @Nullable Object... values)
            throws SQLException {
        return queryAfter(0, connection, sql, reader, values);
    }

    /** Sends several statements together, and reads the rows of the one that follows the first {@code skipped}. */
    public static <T> List<T> queryAfter(
            int skipped, Connection connection, String sql, Reader<T> reader, @Nullable Object... values)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            List<T> rows = new ArrayList<>();
            try (ResultSet results = result(bind(statement, values), skipped)) {
                while (results.next()) {
                    rows.add(reader.read(results));
                }
            }
            return rows;
        }
    }

    private static ResultSet result(PreparedStatement statement, int skipped) throws SQLException {
        if (skipped == 0) {
            return statement.executeQuery();
        }
        statement.execute();
        for (int i = 0; i < skipped; i++) {
            statement.getMoreResults();
        }
        return statement.getResultSet();
    }

    /** A new exception with the same meaning, for a failure that is reported more than once. Callers may add to it. */
    public static SQLException copy(SQLException cause) {
        return new SQLException(cause.getMessage(), cause.getSQLState(), cause.getErrorCode(), cause);
    }

    public static int update(Connection connection, String sql, @Nullable Object... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            return bind(statement, values).executeUpdate();
        }
    }

    /** Runs a statement once for each row of values, in one round trip. */
    static void batch(Connection connection, String sql, List<@Nullable Object[]> rows) throws SQLException {
        if (rows.isEmpty()) {
            return;
        }
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (@Nullable Object[] values : rows) {
                bind(statement, values).addBatch();
            }
            statement.executeBatch();
        }
    }

    static @Nullable Object[] row(@Nullable Object... values) {
        return values;
    }

    /** SQLite's driver gives null for a blob of no bytes. */
    static byte[] bytes(ResultSet row, String column) throws SQLException {
        return Objects.requireNonNullElse(row.getBytes(column), new byte[0]);
    }

    public static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    static <T> List<List<T>> pages(List<T> values) {
        List<List<T>> pages = new ArrayList<>();
        for (int from = 0; from < values.size(); from += PAGE) {
            pages.add(values.subList(from, Math.min(values.size(), from + PAGE)));
        }
        return pages;
    }

    /** Such as {@code (?, ?, ?)}. */
    static String marks(Collection<?> values) {
        return "(" + String.join(", ", Collections.nCopies(values.size(), "?")) + ")";
    }

    static @Nullable Long nullableLong(ResultSet row, String column) throws SQLException {
        long value = row.getLong(column);
        return row.wasNull() ? null : value;
    }

    private static PreparedStatement bind(PreparedStatement statement, @Nullable Object[] values) throws SQLException {
        int index = 1;
        for (Object value : values) {
            for (Object each : value instanceof Collection<?> many ? many : Collections.singleton(value)) {
                statement.setObject(index++, each instanceof Enum<?> constant ? constant.name() : each);
            }
        }
        return statement;
    }
}
