package dev.weft.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Blocking;
import dev.weft.Dispatchers;
import dev.weft.Scope;
import dev.weft.net.Listener;
import dev.weft.net.Network;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@Blocking
class ChatServerTest {
    private final List<Throwable> failures = new CopyOnWriteArrayList<>();
    private final Scope scope = Scope.open(Dispatchers.cpu(), failures::add);
    private final List<Socket> sockets = new ArrayList<>();
    private Listener listener;

    private final class Client {
        final Socket socket = new Socket(listener.address().getAddress(), listener.port());
        final BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));

        Client(String name, String greeting) throws IOException {
            sockets.add(socket);
            socket.setSoTimeout(30_000);
            say(name);
            hears("* What is your name?", greeting);
        }

        Client(String name) throws IOException {
            this(name, "* " + name + " joined");
        }

        void say(String line) throws IOException {
            socket.getOutputStream().write((line + "\r\n").getBytes(UTF_8));
        }

        void hears(String... lines) throws IOException {
            for (String line : lines) {
                assertThat(in.readLine()).isEqualTo(line);
            }
        }
    }

    @BeforeEach
    void start() throws IOException {
        listener = Network.shared().listen(0);
        scope.launch(() -> new ChatServer().serve(listener));
    }

    /** Members are still connected, so this also shows that the room can be cancelled. */
    @AfterEach
    void stop() throws IOException {
        scope.close();
        scope.join();
        for (Socket socket : sockets) {
            socket.close();
        }
        assertThat(failures).isEmpty();
    }

    @Test
    void everyoneHearsEverythingInOrder() throws IOException {
        Client ann = new Client("ann");
        Client zoe = new Client("Zoë");
        zoe.say("こんにちは\u001b[2J");
        zoe.socket.shutdownOutput();
        ann.hears("* Zoë joined", "Zoë: こんにちは[2J", "* Zoë left");
        zoe.hears("Zoë: こんにちは[2J", null);
        new Client("Zoë");
    }

    @Test
    void badNamesAndLongLinesAreExplained() throws IOException {
        Client ann = new Client("ann");
        assertThat(new Client("ann", "* That name is taken").in.readLine()).isNull();
        assertThat(new Client("* ann", "* A name is 1 to 32 letters or digits").in.readLine())
                .isNull();
        Client bob = new Client("bob");
        bob.say("x".repeat(5_000));
        bob.hears("* A line is longer than the limit of 4096 bytes");
        ann.hears("* bob joined", "* bob left");
    }

    @Test
    void memberWhoNeverReadsIsDroppedAndStallsNobody() throws IOException {
        new Client("slow");
        Client ann = new Client("ann");
        String padding = "x".repeat(3_000);
        boolean dropped = false;
        for (int round = 0; !dropped; round++) {
            assertThat(round).isLessThan(2_000);
            for (int i = 0; i < 20; i++) {
                ann.say(i + padding);
            }
            for (int i = 0; i < 20; ) {
                String line = ann.in.readLine();
                if (line.equals("* slow fell behind, and was disconnected")) {
                    dropped = true;
                } else {
                    assertThat(line).isEqualTo("ann: " + i++ + padding);
                }
            }
        }
        ann.say("still here");
        ann.hears("ann: still here");
    }
}
