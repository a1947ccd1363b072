package dev.weft.durable;

import java.sql.SQLException;

/** The engine's database is unreachable, full or unusable. If it was lost in mid-commit, the call may have taken effect. */
public final class DatabaseException extends RuntimeException {
    private static final long serialVersionUID = 1;

    DatabaseException(String action, SQLException cause) {
        super("Cannot " + action + ": " + cause.getMessage(), cause);
    }
}
