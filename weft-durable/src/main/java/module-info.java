/** Snapshots of generators and coroutines, and an engine that keeps running methods in SQLite or PostgreSQL. */
@SuppressWarnings("module") // The console is compiled later.
module dev.weft.durable {
    requires transitive dev.weft;
    requires transitive java.sql;
    requires com.cronutils;
    requires com.fasterxml.jackson.annotation;
    requires com.fasterxml.jackson.core;
    requires com.fasterxml.jackson.databind;
    requires info.picocli;
    requires org.postgresql.jdbc;
    requires org.xerial.sqlitejdbc;
    requires static org.jspecify;

    exports dev.weft.durable;
    exports dev.weft.durable.runtime;
    exports dev.weft.durable.cli to
            dev.weft.console;

    opens dev.weft.durable.cli to
            com.fasterxml.jackson.databind,
            info.picocli;
}
