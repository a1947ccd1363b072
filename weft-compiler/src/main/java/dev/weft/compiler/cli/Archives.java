package dev.weft.compiler.cli;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** Reads and writes jars and class folders. Output is built beside its target, and renamed into place when whole. */
final class Archives {
    private Archives() {}

    static List<ArchiveEntry> read(Path in) throws CommandFailure {
        try {
            return Files.isDirectory(in) ? readFolder(in) : readJar(in);
        } catch (ZipException e) {
            throw new CommandFailure(in + " is not a folder or a sound jar: " + e.getMessage(), e);
        } catch (IOException e) {
            throw CommandFailure.cannot("read " + in, e);
        } catch (UncheckedIOException e) {
            throw CommandFailure.cannot("read " + in, new IOException(e.getMessage(), e));
        }
    }

    /** Writes a jar if the name ends in {@code .jar}, or else a folder. A folder keeps any other files that it has. */
    static void write(List<ArchiveEntry> entries, Path out) throws CommandFailure {
        try {
            Path target =
                    Files.exists(out) ? out.toRealPath() : out.toAbsolutePath().normalize();
            boolean isFolder = Files.isDirectory(target);
            boolean asJar = !isFolder && out.toString().toLowerCase(Locale.ROOT).endsWith(".jar");
            if (!isFolder && !asJar && Files.exists(target)) {
                throw new CommandFailure(out + " is a file; name a folder, or a file that ends in .jar");
            }
            Path near = isFolder ? target : target.resolve("..").normalize();
            if (!Files.isDirectory(near)) {
                Files.createDirectories(near);
            }
            try (TemporaryFolder scratch = new TemporaryFolder(Files.createTempDirectory(near, ".weft"))) {
                Path staged = scratch.folder().resolve("out");
                if (asJar) {
                    writeJar(entries, staged);
                } else {
                    writeFolder(entries, staged);
                }
                if (isFolder) {
                    merge(staged, target);
                } else {
                    Files.move(staged, target, ATOMIC_MOVE);
                }
            }
        } catch (IOException e) {
            throw CommandFailure.cannot("write " + out, e);
        }
    }

    private static List<ArchiveEntry> readFolder(Path root) throws IOException {
        List<ArchiveEntry> entries = new ArrayList<>();
        try (Stream<Path> paths = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
            for (Path path : paths.skip(1).toList()) {
                boolean folder = Files.isDirectory(path);
                String name = root.relativize(path).toString().replace(File.separatorChar, '/');
                long modified = Files.getLastModifiedTime(path).toMillis();
                entries.add(new ArchiveEntry(
                        folder ? name + "/" : name, folder ? new byte[0] : Files.readAllBytes(path), modified, false));
            }
        }
        // Readers that stream a jar expect its manifest first.
        entries.sort(Comparator.comparing((ArchiveEntry entry) -> !entry.name().equals(JarFile.MANIFEST_NAME))
                .thenComparing(ArchiveEntry::name));
        return entries;
    }

    private static List<ArchiveEntry> readJar(Path jar) throws IOException {
        List<ArchiveEntry> entries = new ArrayList<>();
        Set<String> names = new HashSet<>();
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry header : Collections.list(zip.entries())) {
                if (!names.add(header.getName())) {
                    continue; // Of two entries with one name, the JVM sees only the one that a look-up finds.
                }
                ZipEntry found = zip.getEntry(header.getName());
                try (InputStream in = zip.getInputStream(found)) {
                    byte[] content = in.readAllBytes();
                    if (checksum(content) != found.getCrc()) {
                        throw new ZipException(found.getName() + " fails its checksum");
                    }
                    entries.add(new ArchiveEntry(
                            found.getName(), content, found.getTime(), found.getMethod() == ZipEntry.STORED));
                }
            }
        }
        return entries;
    }

    private static void writeJar(List<ArchiveEntry> entries, Path jar) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)))) {
            for (ArchiveEntry entry : entries) {
                ZipEntry header = new ZipEntry(entry.name());
                header.setTime(entry.modified());
                if (entry.isStored()) {
                    header.setMethod(ZipEntry.STORED);
                    header.setSize(entry.content().length);
                    header.setCrc(checksum(entry.content()));
                }
                zip.putNextEntry(header);
                zip.write(entry.content());
            }
        }
    }

    private static void writeFolder(List<ArchiveEntry> entries, Path root) throws IOException {
        Files.createDirectory(root);
        for (ArchiveEntry entry : entries) {
            Path path = root.resolve(entry.name()).normalize();
            if (!path.startsWith(root)) {
                throw new IOException("the entry " + entry.name() + " would land outside it");
            }
            Files.createDirectories(entry.isFolder() ? path : path.resolve("..").normalize());
            if (!entry.isFolder()) {
                Files.write(path, entry.content());
            }
        }
    }

    /** Moves a tree into an existing folder, once it is sure that nothing there is in the way. */
    private static void merge(Path staged, Path target) throws IOException {
        List<Path> paths;
        try (Stream<Path> walk = Files.walk(staged)) {
            paths = walk.skip(1).toList();
        }
        for (Path from : paths) {
            Path to = target.resolve(staged.relativize(from));
            if (Files.exists(to) && Files.isDirectory(to) != Files.isDirectory(from)) {
                throw new FileAlreadyExistsException(to.toString());
            }
        }
        for (Path from : paths) {
            Path to = target.resolve(staged.relativize(from));
            if (!Files.isDirectory(from)) {
                // Leaving equal files alone keeps their times and permissions when a folder is woven in place.
                if (!Files.exists(to) || Files.mismatch(from, to) >= 0) {
                    Files.move(from, to, ATOMIC_MOVE);
                }
            } else if (!Files.exists(to)) {
                Files.createDirectory(to);
            }
        }
    }

    private static long checksum(byte[] content) {
        CRC32 crc = new CRC32();
        crc.update(content);
        return crc.getValue();
    }
}
