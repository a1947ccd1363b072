package dev.weft.spring.internal.tx;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * A transaction for one query, which is never committed. It is declared read-only in SQL, since {@code
 * Connection.setReadOnly} is only a hint. H2 has no such transactions, so there it is asked afterwards whether it has changes.
 */
final class ReadOnlyTransaction implements AutoCloseable {
    /** The standard's SQLSTATE for a write in a read-only transaction. */
    private static final String WRITE_REFUSED = "25006";

    private final Connection connection;
    private final Statement query;
    private final boolean isH2;
    private final boolean autoCommit;
    private final int fetchSize;

    ReadOnlyTransaction(Connection connection, Statement query) throws SQLException {
        this.connection = connection;
        this.query = query;
        isH2 = connection.getMetaData().getDatabaseProductName().equals("H2");
        autoCommit = connection.getAutoCommit();
        fetchSize = query.getFetchSize();
        // A cursor would end with the transaction, so the driver must fetch every row at once.
        query.setFetchSize(0);
        connection.setAutoCommit(false);
    }

    /** Comes before the query. Throws if the database has no read-only transactions. */
    void forbidWrites() throws SQLException {
        if (!isH2) {
            try (Statement statement = connection.createStatement()) {
                statement.execute("set transaction read only");
            }
        }
    }

    static boolean isRefusalOfWrite(SQLException failure) {
        return WRITE_REFUSED.equals(failure.getSQLState());
    }

    /** Whether the query has written, though it did not fail. */
    boolean hasChanges() throws SQLException {
        if (!isH2) {
            return false;
        }
        try (Statement statement = connection.createStatement();
                ResultSet id = statement.executeQuery("select transaction_id()")) {
            return id.next() && id.getObject(1) != null;
        }
    }

    /** If the rollback fails, auto-commit stays off, since turning it on would commit. */
    @Override
    public void close() throws SQLException {
        connection.rollback();
        connection.setAutoCommit(autoCommit);
        query.setFetchSize(fetchSize);
    }
}
