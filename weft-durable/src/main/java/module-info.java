/** Snapshots of generators and coroutines, and an engine that keeps running methods in SQLite or PostgreSQL. */
module dev.weft.durable {
    requires transitive dev.weft;
    requires transitive java.sql;
    requires com.cronutils;
    requires com.fasterxml.jackson.core;
    requires com.fasterxml.jackson.dataformat.cbor;
    requires info.picocli;
    requires org.postgresql.jdbc;
    requires org.xerial.sqlitejdbc;
    requires static org.jspecify;

    exports dev.weft.durable;
    exports dev.weft.durable.runtime;

    opens dev.weft.durable.cli to
            info.picocli;
}
