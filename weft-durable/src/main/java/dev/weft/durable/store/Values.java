package dev.weft.durable.store;

import dev.weft.durable.store.Rows.Lease;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The named snapshots that a run keeps beside its state. */
public final class Values {
    static final String OR_REPLACE = " ON CONFLICT (run, kind, name) DO UPDATE SET bytes = excluded.bytes";

    /** The names are stored. */
    public enum Kind {
        /** An input that is too large for the run's row, kept for a restart. */
        INPUT,
        /** What the run has published. */
        PUBLISHED,
        /** What the current step has done so far. The checkpoint after that step deletes these. */
        STEP
    }

    @SuppressWarnings("ArrayRecordComponent") // It is carried, never compared.
    public record Value(Kind kind, String name, byte[] bytes) {}

    private final Database database;

    public Values(Database database) {
        this.database = database;
    }

    /** Commits a value between two checkpoints. Returns false if the lease has ended. */
    public boolean put(Lease lease, Value value) throws SQLException {
        String sql = "INSERT INTO weft_value SELECT id, ?, ?, ? FROM weft_run" + Leases.HOLDS + OR_REPLACE;
        return database.insert(connection ->
                        Sql.update(connection, sql, value.kind, value.name, value.bytes, lease.id(), lease.epoch()))
                > 0;
    }

    public Optional<byte[]> get(String id, Kind kind, String name) throws SQLException {
        String sql = "SELECT bytes FROM weft_value WHERE run = ? AND kind = ? AND name = ?";
        return Schema.queryLatest(database, sql, row -> Sql.bytes(row, "bytes"), id, kind, name).stream()
                .findFirst();
    }

    /** A run's values of one kind, in the order of their names. */
    public Map<String, byte[]> all(String id, Kind kind) throws SQLException {
        String sql = "SELECT name, bytes FROM weft_value WHERE run = ? AND kind = ? ORDER BY name";
        Map<String, byte[]> values = new LinkedHashMap<>();
        Schema.queryLatest(database, sql, row -> Map.entry(row.getString(1), Sql.bytes(row, "bytes")), id, kind)
                .forEach(entry -> values.put(entry.getKey(), entry.getValue()));
        return values;
    }
}
