package dev.weft.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Blocking;
import dev.weft.Weft;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Blocking
class AsyncFileTest {
    @TempDir
    Path dir;

    @Test
    void readsAndWritesAtPositions() throws IOException {
        try (AsyncFile file = AsyncFile.open(dir.resolve("a b"), CREATE, READ, WRITE)) {
            file.write("hello ".getBytes(UTF_8));
            file.write("world".getBytes(UTF_8));
            file.write(0, "J".getBytes(UTF_8));
            file.force();
            assertThat(file.size()).isEqualTo(11);
            assertThat(file.read(0, 5)).asString(UTF_8).isEqualTo("Jello");
            assertThat(file.read(6, Integer.MAX_VALUE)).asString(UTF_8).isEqualTo("world");
            assertThat(file.read(11, 1)).isNull();
        }
    }

    @Test
    void copiesThroughASource() throws IOException {
        byte[] data = OnEachTransport.randomBytes(300_001);
        Path copy = Files.write(dir.resolve("copy"), new byte[400_000]);
        AsyncFile.write(copy, AsyncFile.chunks(Files.write(dir.resolve("original"), data)));
        assertThat(copy).hasBinaryContent(data);
        try (AsyncFile file = AsyncFile.open(copy)) {
            assertThat(file.read(0, data.length)).isEqualTo(data);
        }
    }

    @Test
    void missingFileIsAnIoExceptionAndCopyingItDestroysNothing() throws IOException {
        Path missing = dir.resolve("none");
        Path target = Files.writeString(dir.resolve("target"), "precious");
        assertThatThrownBy(() -> AsyncFile.open(missing)).isInstanceOf(NoSuchFileException.class);
        assertThatThrownBy(() -> AsyncFile.write(target, AsyncFile.chunks(missing)))
                .isInstanceOf(NoSuchFileException.class);
        assertThat(target).hasContent("precious");
        AsyncFile.write(target, AsyncFile.chunks(Files.createFile(missing)));
        assertThat(target).isEmptyFile();
    }

    @Test
    void cancellationNeitherClosesTheFileNorHidesAWrite() throws IOException {
        byte[] block = new byte[50_000];
        try (AsyncFile file = AsyncFile.open(dir.resolve("log"), CREATE, WRITE)) {
            long[] written = new long[1];
            for (int i = 0; i < 50; i++) {
                Weft.timeoutOrNull(Duration.ofNanos(10_000L * i), () -> {
                    for (int blocks = 0; blocks < 10; blocks++) {
                        file.write(block);
                        written[0] += block.length;
                    }
                });
            }
            assertThat(file.size()).isEqualTo(written[0]).isBetween(1L, 499L * block.length);
        }
    }
}
