package dev.weft.integration.tools;

import static dev.weft.integration.tools.Workspace.CORE;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.Location;
import com.sun.jdi.StackFrame;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.event.VMDisconnectEvent;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Drives a real debugger session through JDI, over loopback. */
class DebuggerTest {
    @Test
    void breakpointsHitOncePerPassAndLocalsKeepTheirNames(@TempDir Path temporary) throws Exception {
        var work = new Workspace(temporary);
        Path source = work.write("Debugged.java", """
                import dev.weft.*;

                public class Debugged {
                    @Suspends static void count(int last, Generator.Out<Integer> out) {
                        String label = "sum";
                        for (int n = 1, sum = 0; n <= last; n++) {
                            out.yield(n);
                            sum += n + label.length();
                        }
                    }

                    public static void main(String[] args) {
                        for (int n : Generator.<Integer>of(out -> count(2, out))) {}
                    }
                }
                """);
        work.compile("out", "-g", source).output();

        assertThat(stops(Workspace.path(work.resolve("out"), CORE), List.of(5, 7, 8)))
                .containsExactly(
                        "count:5 {last=2}",
                        "count:7 {label=\"sum\", last=2, n=1, sum=0}",
                        "count:8 {label=\"sum\", last=2, n=1, sum=0}",
                        "count:7 {label=\"sum\", last=2, n=2, sum=4}",
                        "count:8 {label=\"sum\", last=2, n=2, sum=4}");
    }

    /** Runs the program with a breakpoint at every location of each line, as an IDE sets them. */
    private static List<String> stops(String classPath, List<Integer> lines) throws Exception {
        var connector = Bootstrap.virtualMachineManager().listeningConnectors().stream()
                .filter(each -> each.transport().name().equals("dt_socket"))
                .findFirst()
                .orElseThrow();
        var settings = connector.defaultArguments();
        settings.get("localAddress").setValue("127.0.0.1");
        settings.get("timeout").setValue("50000");
        String address = connector.startListening(settings);
        String port = address.substring(address.lastIndexOf(':'));
        Process process = new ProcessBuilder(
                        Workspace.jdkTool("java").toString(),
                        "-agentlib:jdwp=transport=dt_socket,address=127.0.0.1" + port,
                        "-cp",
                        classPath,
                        "Debugged")
                .redirectErrorStream(true)
                .start();
        try {
            return follow(connector.accept(settings), lines);
        } finally {
            process.destroyForcibly();
            connector.stopListening(settings);
        }
    }

    private static List<String> follow(VirtualMachine machine, List<Integer> lines) throws Exception {
        var prepared = machine.eventRequestManager().createClassPrepareRequest();
        prepared.addClassFilter("Debugged");
        prepared.enable();
        var stops = new ArrayList<String>();
        while (true) {
            EventSet events = machine.eventQueue().remove();
            for (Event event : events) {
                if (event instanceof VMDisconnectEvent) {
                    return stops;
                } else if (event instanceof BreakpointEvent stop) {
                    stops.add(describe(stop.thread().frame(0)));
                } else if (event instanceof ClassPrepareEvent loaded) {
                    for (int line : lines) {
                        for (Location location : loaded.referenceType().locationsOfLine(line)) {
                            machine.eventRequestManager()
                                    .createBreakpointRequest(location)
                                    .enable();
                        }
                    }
                }
            }
            events.resume();
        }
    }

    private static String describe(StackFrame frame) throws Exception {
        var locals = new TreeMap<String, Object>();
        frame.getValues(frame.visibleVariables()).forEach((variable, value) -> {
            if (!variable.typeName().startsWith("dev.weft.")) {
                locals.put(variable.name(), value);
            }
        });
        return frame.location().method().name() + ":" + frame.location().lineNumber() + " " + locals;
    }
}
