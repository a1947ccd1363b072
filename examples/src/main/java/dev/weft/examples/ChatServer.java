package dev.weft.examples;

import dev.weft.Channel;
import dev.weft.ChannelClosedException;
import dev.weft.Scope;
import dev.weft.Select;
import dev.weft.SendResult;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.net.Connection;
import dev.weft.net.Listener;
import dev.weft.net.Network;
import java.io.IOException;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A chat room on the loopback address. Join with {@code nc localhost PORT}; the first line is your name.
 *
 * <pre>./weft run examples/src/main/java/dev/weft/examples/ChatServer.java PORT</pre>
 *
 * <p>One task owns the list of members, and selects over their arrivals, lines and departures, so there is no lock. It
 * never waits for a member: each has a queue and a task that writes it out, and one who lets that queue fill is
 * disconnected.
 */
public final class ChatServer {
    private static final int MAX_LINE_BYTES = 4096;
    private static final int BACKLOG_LINES = 4096;
    private static final int WRITE_CHARS = 32 * 1024;
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{M}\\p{N}_.-]{1,32}");

    /** These would let one member drive the others' terminals. */
    private static final Pattern CONTROLS = Pattern.compile("[\\p{Cc}&&[^\t]]");

    private record Member(String name, Channel<String> queue, Scope session) {}

    private record Said(Member member, String text) {}

    // With no buffers, each member's events reach the room in the order that they happened.
    private final Channel<Member> arrivals = Channel.rendezvous();
    private final Channel<Said> lines = Channel.rendezvous();
    private final Channel<Member> departures = Channel.rendezvous();

    /** Only the room's task touches it. */
    private final Map<String, Member> members = new LinkedHashMap<>();

    public static void main(String[] args) {
        if (args.length != 1 || !args[0].matches("\\d{1,5}") || Integer.parseInt(args[0]) > 65_535) {
            System.err.println("usage: ChatServer PORT, where PORT is from 0 (any) to 65535");
            System.exit(2);
        }
        try {
            Weft.run(scope -> {
                Listener listener = Network.shared().listen(Integer.parseInt(args[0]));
                System.out.println("Join with: nc localhost " + listener.port());
                new ChatServer().serve(listener);
            });
        } catch (IOException failure) {
            System.err.println(failure.getMessage());
            System.exit(2);
        }
    }

    @Suspends
    void serve(Listener listener) {
        Weft.scope(scope -> {
            scope.launch("room", this::runRoom);
            listener.serve(this::attend);
            scope.cancel();
        });
    }

    @Suspends
    private void runRoom() {
        try {
            while (true) {
                Select.of(
                        arrivals.onReceiveDo(this::admit),
                        lines.onReceiveDo(this::relay),
                        departures.onReceiveDo(member -> remove(member, "left")));
            }
        } finally {
            // Lets go those who are still trying to say goodbye.
            departures.close();
        }
    }

    private void admit(Member member) {
        if (members.putIfAbsent(member.name(), member) == null) {
            broadcast("* " + member.name() + " joined");
        } else {
            member.queue().trySend("* That name is taken");
            member.queue().close();
        }
    }

    private void relay(Said said) {
        if (said.member().equals(members.get(said.member().name()))) {
            broadcast(said.member().name() + ": " + said.text());
        }
    }

    private void remove(Member member, String how) {
        member.queue().close();
        if (members.remove(member.name(), member)) {
            broadcast("* " + member.name() + " " + how);
        }
    }

    private void broadcast(String line) {
        List<Member> tooSlow = members.values().stream()
                .filter(member -> member.queue().trySend(line) == SendResult.FULL)
                .toList();
        for (Member member : tooSlow) {
            members.remove(member.name());
            member.session().cancel();
        }
        for (Member member : tooSlow) {
            broadcast("* " + member.name() + " fell behind, and was disconnected");
        }
    }

    @Suspends
    private void attend(Connection connection) throws IOException {
        connection.write("* What is your name?\n");
        String name = Weft.timeoutOrNull(PATIENCE, () -> connection.readLine(MAX_LINE_BYTES));
        if (name == null || !NAME.matcher(name).matches()) {
            connection.write("* A name is 1 to 32 letters or digits\n");
            return;
        }
        Weft.scope(session -> {
            Member member = new Member(name, Channel.buffered(BACKLOG_LINES), session);
            session.launch(() -> {
                writeOut(member.queue(), connection);
                session.cancel();
            });
            listenTo(member, connection);
            // One who has only stopped talking still gets what was queued, but not for ever.
            Weft.sleep(PATIENCE);
            session.cancel();
        });
    }

    @Suspends
    private void listenTo(Member member, Connection connection) throws IOException {
        arrivals.send(member);
        try {
            for (String line; (line = connection.readLine(MAX_LINE_BYTES)) != null; ) {
                lines.send(new Said(member, CONTROLS.matcher(line).replaceAll("")));
            }
        } catch (ProtocolException tooLong) {
            member.queue().trySend("* " + tooLong.getMessage());
        } finally {
            Weft.shield(() -> leave(member));
        }
    }

    @Suspends
    private void leave(Member member) {
        try {
            departures.send(member);
        } catch (ChannelClosedException roomClosed) {
            // Everyone is leaving.
        }
    }

    /** Writes whatever has queued up in one go, so that it keeps pace with a busy room. */
    @Suspends
    private static void writeOut(Channel<String> queue, Connection connection) throws IOException {
        queue.forEach(first -> {
            StringBuilder text = new StringBuilder(first).append('\n');
            while (text.length() < WRITE_CHARS) {
                var next = queue.tryReceive();
                if (!next.hasElement()) {
                    break;
                }
                text.append(next.element()).append('\n');
            }
            connection.write(text.toString());
        });
    }
}
