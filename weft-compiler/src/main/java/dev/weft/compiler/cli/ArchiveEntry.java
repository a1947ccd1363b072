package dev.weft.compiler.cli;

/** A file or folder within a jar or a class folder. */
final class ArchiveEntry {
    private final String name;
    private final byte[] content;
    private final long modified;
    private final boolean stored;

    /**
     * Describes one.
     *
     * @param name the path from the root, joined by {@code /}; a folder's ends in one
     * @param modified in milliseconds since the epoch
     * @param stored whether a jar holds it uncompressed, which nested jars rely on
     */
    ArchiveEntry(String name, byte[] content, long modified, boolean stored) {
        this.name = name;
        this.content = content;
        this.modified = modified;
        this.stored = stored;
    }

    String name() {
        return name;
    }

    byte[] content() {
        return content;
    }

    long modified() {
        return modified;
    }

    boolean isStored() {
        return stored;
    }

    boolean isFolder() {
        return name.endsWith("/");
    }

    boolean isClass() {
        return name.endsWith(".class") && !name.endsWith("module-info.class");
    }

    ArchiveEntry withContent(byte[] replacement) {
        return new ArchiveEntry(name, replacement, modified, stored);
    }
}
