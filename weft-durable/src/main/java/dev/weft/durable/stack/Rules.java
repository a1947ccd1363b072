package dev.weft.durable.stack;

import dev.weft.durable.values.Catalog;
import dev.weft.durable.values.Migrator;
import java.util.Map;

/** Everything that a {@code Snapshots} builder was told. */
public record Rules(
        Catalog catalog, Directory directory, Map<Member, String> labels, Map<Member, Migrator> locals, int maxBytes) {
    /** A label or a variable of a {@code @Durable} method. */
    public record Member(String method, String name) {}
}
