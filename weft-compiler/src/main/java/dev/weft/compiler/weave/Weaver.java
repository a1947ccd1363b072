package dev.weft.compiler.weave;

import dev.weft.compiler.model.AnnotationNames;
import dev.weft.compiler.model.ClassFiles;
import dev.weft.compiler.model.Hierarchy;
import dev.weft.compiler.model.Resolver;
import dev.weft.compiler.model.WeaveException;
import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.code.ClassUpgrader;
import dev.weft.compiler.weave.code.Instructions;
import dev.weft.compiler.weave.deep.DeepCalls;
import dev.weft.compiler.weave.deep.DeepWeaver;
import dev.weft.compiler.weave.link.CallLinker;
import dev.weft.compiler.weave.link.LambdaRewriter;
import dev.weft.compiler.weave.machine.FrameLayout;
import dev.weft.compiler.weave.preempt.PollInserter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Attribute;
import org.objectweb.asm.ByteVector;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Turns the suspending methods of a class into state machines. The outcome depends on the class's bytes and the
 * resolver's answers, and on nothing else. The stages are:
 *
 * <ol>
 *   <li>{@code link} finds the methods, lambdas and calls that suspend;
 *   <li>{@code preempt} and {@code durable} add suspension points of their own to the methods that ask for them;
 *   <li>{@code flow} finds the type and liveness of each value;
 *   <li>{@code machine} lays out the frame and emits the state machine, which {@code deep} also builds on;
 *   <li>{@code link} writes the stub and gateway through which callers enter it.
 * </ol>
 *
 * <p>Each is a package below this one. {@link MethodWeaver} takes one method through them.
 */
public final class Weaver {
    private static final String WOVEN = "dev.weft.Woven";

    private final Resolver resolver;
    private final @Nullable Stress stress;

    public Weaver(Resolver resolver) {
        this(resolver, null);
    }

    private Weaver(Resolver resolver, @Nullable Stress stress) {
        this.resolver = resolver;
        this.stress = stress;
    }

    /**
     * A weaver that tests itself on ordinary code: every method that can suspends before each call that it makes.
     *
     * @param classes the internal names of all the classes that will be woven so
     */
    public static Weaver stress(Resolver resolver, Set<String> classes) {
        return new Weaver(resolver, new Stress(Set.copyOf(classes)));
    }

    /**
     * Weaves one class. One in which nothing suspends, or that is woven already, comes back as it is.
     *
     * @throws WeaveException if it cannot be done
     */
    public WeaveResult weave(byte[] classFile) {
        Set<String> tooLarge = new HashSet<>();
        Predicate<MethodNode> leftPlain = method -> tooLarge.contains(method.name + Abi.twin(method.desc));
        while (true) {
            try {
                return attempt(classFile, leftPlain);
            } catch (MethodTooLargeException e) {
                if (stress == null || !tooLarge.add(e.getMethodName() + e.getDescriptor())) {
                    throw tooLarge(classFile, e);
                }
            } catch (ClassTooLargeException e) {
                if (stress != null) {
                    return attempt(classFile, method -> true);
                }
                String name = e.getClassName().replace('/', '.');
                throw new WeaveException(name + " has too many constants once woven. Split the class", 0, e);
            } catch (WeaveException | UncheckedIOException e) {
                throw e;
            } catch (RuntimeException e) {
                throw new WeaveException("corrupt class file: its code cannot be analysed (" + e + ")", 0, e);
            }
        }
    }

    private WeaveResult attempt(byte[] classFile, Predicate<MethodNode> leftPlain) {
        byte[] input = classFile;
        ClassNode node = ClassFiles.read(input);
        if (node.attrs != null && node.attrs.stream().anyMatch(attribute -> attribute.type.equals(WOVEN))) {
            return new WeaveResult(node.name, classFile, false, List.of());
        }
        Hierarchy hierarchy = new Hierarchy(resolver, ClassFiles.describe(node, true), stress != null);
        CallLinker calls = new CallLinker(hierarchy, stress == null ? hierarchy::suspends : stress::suspends);
        if ((node.version & 0xFFFF) < Opcodes.V1_7 && node.methods.stream().anyMatch(calls::suspends)) {
            input = ClassUpgrader.upgrade(input, resolver);
            node = ClassFiles.read(input);
        }
        int methodsBefore = node.methods.size();
        List<WeaveResult.Method> report = new ArrayList<>();
        boolean hasRoot = weaveMethods(node, calls, leftPlain, report);
        if (node.methods.size() == methodsBefore && !hasRoot) {
            return new WeaveResult(node.name, classFile, false, report);
        }
        node.visitAttribute(new Attribute(WOVEN) {
            @Override
            protected ByteVector write(ClassWriter writer, byte[] code, int length, int maxStack, int maxLocals) {
                return new ByteVector();
            }
        });
        // Starting from the old constant pool keeps the attributes of other languages, which point into it, valid.
        ClassWriter writer = new ClassWriter(new ClassReader(input), ClassWriter.COMPUTE_MAXS);
        node.accept(writer);
        return new WeaveResult(node.name, writer.toByteArray(), true, report);
    }

    /** Returns whether the class has a root method, the one kind that is woven without adding another. */
    private boolean weaveMethods(
            ClassNode node, CallLinker calls, Predicate<MethodNode> leftPlain, List<WeaveResult.Method> report) {
        Map<MethodNode, List<Long>> lambdas = new LambdaRewriter(node, calls).rewrite();
        if (stress == null) {
            DeepWeaver.check(node, calls);
            PollInserter.insertAll(node, calls);
        }
        boolean hasRoot = false;
        for (MethodNode method : List.copyOf(node.methods)) {
            MethodWeaver weaver = new MethodWeaver(node, method, calls, stress != null);
            List<FrameLayout.Point> points = List.of();
            String skipped = null;
            if ((method.access & Opcodes.ACC_ABSTRACT) != 0) {
                continue;
            } else if (ClassFiles.has(method, AnnotationNames.ROOT)) {
                weaver.weaveRoot();
                hasRoot = true;
            } else if (stress == null && DeepCalls.isDeep(method) && method.instructions.size() > 0) {
                points = new DeepWeaver(node, method, calls).weave(node.methods.indexOf(method));
            } else if (!calls.suspends(method) || method.instructions.size() == 0) {
                skipped = stress == null ? null : Stress.whyNoTwin(method.access, method.name, method.desc);
                if (skipped == null) {
                    continue;
                }
            } else {
                if (stress != null) {
                    skipped = leftPlain.test(method) ? Stress.TOO_LARGE : Stress.whyNoPoints(method);
                }
                if (skipped == null) {
                    points = weaver.weave(lambdas.getOrDefault(method, List.of()), node.methods.indexOf(method));
                } else {
                    weaver.wrap(lambdas.getOrDefault(method, List.of()));
                }
            }
            if (!method.name.contains(Abi.MARK)) {
                report.add(new WeaveResult.Method(
                        method.name,
                        method.desc,
                        points.stream().map(WeaveResult.Point::of).toList(),
                        skipped));
            }
        }
        return hasRoot;
    }

    private static WeaveException tooLarge(byte[] classFile, MethodTooLargeException cause) {
        int line = ClassFiles.read(classFile).methods.stream()
                .filter(method -> method.name.equals(cause.getMethodName())
                        && Abi.twin(method.desc).equals(cause.getDescriptor()))
                .mapToInt(method -> Instructions.line(Instructions.executed(method.instructions.getFirst())))
                .findFirst()
                .orElse(0);
        return new WeaveException(
                cause.getClassName().replace('/', '.') + "." + cause.getMethodName()
                        + " is too large: as a state machine"
                        + " it takes " + cause.getCodeSize() + " bytes, and the JVM allows 64 KB. Split it into smaller"
                        + " @Suspends methods",
                Math.max(0, line),
                cause);
    }
}
