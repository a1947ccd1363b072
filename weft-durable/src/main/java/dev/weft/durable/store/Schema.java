package dev.weft.durable.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** The tables. A later version appends its statements to {@link #VERSIONS}, and leaves the earlier ones as they are. */
final class Schema {
    private static final List<List<String>> VERSIONS = List.of(List.of(
            """
            CREATE TABLE weft_run (
              id           TEXT {binary} NOT NULL PRIMARY KEY,
              workflow     TEXT NOT NULL,
              nonce        TEXT NOT NULL,
              status       TEXT NOT NULL,
              due          BIGINT,
              epoch        BIGINT NOT NULL DEFAULT 0,
              sequence     BIGINT NOT NULL DEFAULT 0,
              attempts     INTEGER NOT NULL DEFAULT 0,
              deadline     BIGINT,
              awaits       TEXT,
              signals      BIGINT NOT NULL DEFAULT 0,
              cancels      BIGINT NOT NULL DEFAULT 0,
              cancels_seen BIGINT NOT NULL DEFAULT 0,
              created      BIGINT NOT NULL,
              updated      BIGINT NOT NULL,
              place        TEXT NOT NULL DEFAULT '',
              refused_by   TEXT NOT NULL DEFAULT '',
              error        TEXT,
              state        {bytes} NOT NULL
            ) {roomy}""",
            "CREATE INDEX weft_run_due ON weft_run (due) WHERE due IS NOT NULL",
            "CREATE INDEX weft_run_stuck ON weft_run (id) WHERE status = 'STUCK'",
            """
            CREATE TABLE weft_signal (
              sequence {serial},
              run      TEXT {binary} NOT NULL REFERENCES weft_run (id) ON DELETE CASCADE,
              name     TEXT NOT NULL,
              once     TEXT,
              sent     BIGINT NOT NULL,
              payload  {bytes},
              UNIQUE (run, once)
            )""",
            "CREATE INDEX weft_signal_inbox ON weft_signal (run, name, sequence) WHERE payload IS NOT NULL"));

    /** How one database spells the placeholders. */
    record Dialect(String binary, String bytes, String serial, String roomy) {}

    private Schema() {}

    /** Brings the tables up to date. The caller is in a transaction that no other can be doing the same in. */
    static int install(Connection connection, boolean exists, Dialect dialect) throws SQLException {
        if (!exists) {
            Sql.execute(connection, "CREATE TABLE weft_schema (version INTEGER NOT NULL)");
            Sql.execute(connection, "INSERT INTO weft_schema VALUES (0)");
        }
        int version = Sql.query(connection, "SELECT max(version) FROM weft_schema", row -> row.getInt(1))
                .get(0);
        if (version > VERSIONS.size()) {
            throw new SQLException("its schema has version " + version + ", and this release of Weft knows only up to "
                    + VERSIONS.size());
        }
        for (List<String> statements : VERSIONS.subList(version, VERSIONS.size())) {
            for (String statement : statements) {
                Sql.execute(
                        connection,
                        statement
                                .replace("{binary}", dialect.binary)
                                .replace("{bytes}", dialect.bytes)
                                .replace("{serial}", dialect.serial)
                                .replace("{roomy}", dialect.roomy));
            }
            Sql.execute(connection, "UPDATE weft_schema SET version = version + 1");
        }
        return version;
    }
}
