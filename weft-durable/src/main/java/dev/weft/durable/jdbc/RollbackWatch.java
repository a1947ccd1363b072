package dev.weft.durable.jdbc;

import dev.weft.durable.store.Database.Work;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteCommitListener;
import org.sqlite.SQLiteConnection;

/**
 * Some failures, such as a full disk or {@code INSERT OR ROLLBACK}, end SQLite's whole transaction. If a user's code caught
 * one and went on, each later statement would commit by itself, with no checkpoint. This refuses them.
 */
final class RollbackWatch implements SQLiteCommitListener, GuardedConnection.Watch {
    private volatile boolean rolledBack;

    /** The failure that rolled it back, which tells the engine whether to try again. */
    private volatile @Nullable SQLException cause;

    private RollbackWatch() {}

    static <T> T lend(Connection connection, Work<T> work) throws SQLException {
        SQLiteConnection sqlite = connection.unwrap(SQLiteConnection.class);
        RollbackWatch watch = new RollbackWatch();
        sqlite.addCommitListener(watch);
        try {
            return GuardedConnection.lend(connection, TransactionControl.SQLITE, watch, work);
        } finally {
            sqlite.removeCommitListener(watch);
        }
    }

    @Override
    public SQLException failed(SQLException failure) {
        if (rolledBack && cause == null) {
            cause = failure;
        }
        return failure;
    }

    @Override
    public void check() throws SQLException {
        if (rolledBack) {
            throw new SQLException("An earlier statement rolled back the whole transaction", "25000", cause);
        }
    }

    @Override
    public void onCommit() {}

    @Override
    public void onRollback() {
        rolledBack = true;
    }
}
