package dev.weft.compiler.weave;

import dev.weft.compiler.model.AnnotationNames;
import dev.weft.compiler.model.ClassFiles;
import dev.weft.compiler.model.ClassInfo;
import dev.weft.compiler.model.Resolver;
import dev.weft.compiler.model.WeaveException;
import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.code.ClassUpgrader;
import dev.weft.compiler.weave.code.Instructions;
import dev.weft.compiler.weave.durable.WorkflowTargets;
import dev.weft.compiler.weave.flow.ForEachLoop;
import dev.weft.compiler.weave.link.AdvisedMethods;
import dev.weft.compiler.weave.link.CallLinker;
import dev.weft.compiler.weave.link.LambdaRewriter;
import dev.weft.compiler.weave.plain.PlainLambdas;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
 *   <li>{@code resource}, {@code generator}, {@code jdk}, {@code thread}, {@code preempt}, {@code durable} and {@code failure} each rewrite
 *       ordinary code into other ordinary code, with calls to the runtime;
 *   <li>{@code machine} lays out the frame and emits the state machine, which {@code deep} also builds on;
 *   <li>{@code link} writes the stub and gateway through which callers enter it;
 *   <li>{@code plain} marks the lambdas that turned out to have no use for a strand.
 * </ol>
 *
 * <p>Each is a package below this one, and they share the helpers in {@code code} and the analyses in {@code flow}. A new
 * stage is called from {@link StandardPolicy#prepare} if it adds suspending calls or concerns plain methods too, and
 * otherwise from {@link MethodWeaver}.
 */
public final class Weaver {
    private final Resolver resolver;
    private final WeavingPolicy policy;

    public Weaver(Resolver resolver) {
        this(resolver, List.of());
    }

    /** Takes the binary names of more annotations that mark a method as one that an agent wraps in advice. */
    public Weaver(Resolver resolver, List<String> advised) {
        this(resolver, new StandardPolicy(new AdvisedMethods(advised)));
    }

    private Weaver(Resolver resolver, WeavingPolicy policy) {
        this.resolver = resolver;
        this.policy = policy;
    }

    /**
     * A weaver that tests itself on ordinary code: every method that can suspends before each call that it makes.
     *
     * @param classes the internal names of all the classes that will be woven so
     */
    public static Weaver stress(Resolver resolver, Set<String> classes) {
        return new Weaver(resolver, new StressPolicy(classes));
    }

    /**
     * Weaves one class. One in which nothing suspends, or that is woven already, comes back as it is.
     *
     * @throws WeaveException if it cannot be done, or if the class or one that it calls was woven for another ABI
     */
    public WeaveResult weave(byte[] classFile) {
        return weave(classFile, Set.of());
    }

    /**
     * Weaves one class whose source is known.
     *
     * @param iteratorLines the lines that put an iterator in a variable, which without {@code -g} may look like a for-each
     */
    public WeaveResult weave(byte[] classFile, Set<Integer> iteratorLines) {
        WeavingPolicy current = policy;
        while (true) {
            try {
                return attempt(classFile, iteratorLines, current);
            } catch (MethodTooLargeException e) {
                current = current.afterOverflow(e).orElseThrow(() -> tooLarge(classFile, e));
            } catch (ClassTooLargeException e) {
                String message =
                        e.getClassName().replace('/', '.') + " has too many constants once woven. Split the class";
                current = current.afterOverflow(e).orElseThrow(() -> new WeaveException(message, 0, e));
            } catch (WeaveException | UncheckedIOException e) {
                throw e;
            } catch (RuntimeException e) {
                throw new WeaveException("corrupt class file: its code cannot be analysed (" + e + ")", 0, e);
            }
        }
    }

    private WeaveResult attempt(byte[] classFile, Set<Integer> iteratorLines, WeavingPolicy policy) {
        byte[] input = classFile;
        ClassNode node = ClassFiles.read(input);
        ClassInfo info = ClassFiles.describe(node, true);
        if (info.abi() != ClassInfo.NOT_WOVEN) {
            Abi.requireCompatible(info);
            return new WeaveResult(node.name, classFile, false, List.of(), List.of());
        }
        CallLinker calls = policy.linkerFor(info, resolver);
        if ((node.version & 0xFFFF) < Opcodes.V1_7 && node.methods.stream().anyMatch(calls::suspends)) {
            input = ClassUpgrader.upgrade(input, resolver);
            node = ClassFiles.read(input);
        }
        node.methods.forEach(method -> ForEachLoop.exempt(method, iteratorLines));
        SizeCheck sizes = new SizeCheck(node);
        int sizeBefore = sizeOf(node);
        List<WeaveResult.Method> report = weaveMethods(node, calls, policy);
        if (sizeOf(node) == sizeBefore) {
            return new WeaveResult(node.name, classFile, false, report, List.of());
        }
        node.visitAnnotation(AnnotationNames.descriptor(AnnotationNames.WOVEN), false)
                .visit("abi", Abi.VERSION);
        // Starting from the old constant pool keeps the attributes of other languages, which point into it, valid.
        ClassWriter writer = new ClassWriter(new ClassReader(input), ClassWriter.COMPUTE_MAXS);
        sizes.markEnds();
        node.accept(writer);
        return new WeaveResult(node.name, writer.toByteArray(), true, report, sizes.warnings());
    }

    /** Every stage that changes a class adds instructions to it. */
    private static int sizeOf(ClassNode node) {
        return node.methods.stream()
                .mapToInt(method -> method.instructions.size())
                .sum();
    }

    private static List<WeaveResult.Method> weaveMethods(ClassNode node, CallLinker calls, WeavingPolicy policy) {
        WorkflowTargets.announce(node, calls);
        Map<MethodNode, List<Long>> lambdas = new LambdaRewriter(node, calls).rewrite();
        policy.prepare(node, calls);
        List<WeaveResult.Method> report = new ArrayList<>();
        for (MethodNode method : List.copyOf(node.methods)) {
            if ((method.access & Opcodes.ACC_ABSTRACT) == 0) {
                policy.weave(node, method, calls, lambdas.getOrDefault(method, List.of()))
                        .filter(woven -> !woven.name().contains(Abi.MARK))
                        .ifPresent(report::add);
            }
        }
        PlainLambdas.markAll(node, lambdas.keySet());
        return report;
    }

    private static WeaveException tooLarge(byte[] classFile, MethodTooLargeException cause) {
        int line = ClassFiles.read(classFile).methods.stream()
                .filter(method -> method.name.equals(cause.getMethodName())
                        && Abi.twin(method.desc).equals(cause.getDescriptor()))
                .mapToInt(Instructions::firstLine)
                .findFirst()
                .orElse(0);
        return new WeaveException(
                cause.getClassName().replace('/', '.') + "." + cause.getMethodName()
                        + " is too large: as a state machine"
                        + " it takes " + cause.getCodeSize() + " bytes, and the JVM allows 64 KB. Split it into smaller"
                        + " @Suspends methods",
                line,
                cause);
    }
}
