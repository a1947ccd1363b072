package dev.weft.durable.cli;

import dev.weft.durable.Engine;
import dev.weft.durable.Snapshots;
import dev.weft.durable.store.Schema;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;
import org.sqlite.SQLiteDataSource;

/** The database that a command names, which is known to have an engine's tables. */
public final class Target {
    public static final String DESCRIPTION = "A SQLite file, or a jdbc:postgresql: URL.";

    private final String name;
    private final int version;
    private final DataSource source;

    /** Null for PostgreSQL. */
    private final @Nullable Path file;

    /** Opening an engine would create the tables, and a check of the wrong database would then pass. */
    private Target(String name, DataSource source, @Nullable Path file) {
        this.name = name;
        this.source = source;
        this.file = file;
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT max(version) FROM weft_schema")) {
            row.next();
            this.version = row.getInt(1);
        } catch (SQLException e) {
            String reason = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
            throw new IllegalArgumentException("Cannot find an engine's tables in " + name + ": " + reason, e);
        }
    }

    public static Target of(String database) {
        if (database.startsWith("jdbc:postgresql:")) {
            PGSimpleDataSource source = new PGSimpleDataSource();
            source.setUrl(database);
            String name = source.getServerNames()[0] + "/" + source.getDatabaseName();
            return new Target(name, source, null);
        }
        Path file = Path.of(database);
        if (!Files.isRegularFile(file)) {
            throw new IllegalArgumentException(database + " is neither a file nor a jdbc:postgresql: URL");
        }
        SQLiteDataSource source = new SQLiteDataSource();
        source.setUrl("jdbc:sqlite:" + file.toUri());
        return new Target(database, source, file);
    }

    /** What to call it. That is never its URL, which may hold a password. */
    public String name() {
        return name;
    }

    public Engine open(Snapshots snapshots) {
        return open(snapshots, UnaryOperator.identity());
    }

    /** {@code pool} is put in front of a PostgreSQL server. A SQLite engine keeps its own connections. */
    public Engine open(Snapshots snapshots, UnaryOperator<DataSource> pool) {
        return file == null ? Engine.postgres(pool.apply(source), snapshots) : Engine.sqlite(file, snapshots);
    }

    /** Refuses older tables. An engine upgrades them at its first write, which would stop the workers that use them. */
    public Target requireWritable() {
        if (version < Schema.LATEST) {
            throw new IllegalArgumentException(
                    "The tables in " + name + " are those of an earlier release. A change would"
                            + " upgrade them, and stop that release's workers. Deploy a worker of this release first");
        }
        return this;
    }
}
