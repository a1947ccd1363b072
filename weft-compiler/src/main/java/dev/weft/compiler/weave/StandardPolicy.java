package dev.weft.compiler.weave;

import dev.weft.compiler.model.AnnotationNames;
import dev.weft.compiler.model.ClassFiles;
import dev.weft.compiler.model.ClassInfo;
import dev.weft.compiler.model.DurableMethod;
import dev.weft.compiler.model.Hierarchy;
import dev.weft.compiler.model.Resolver;
import dev.weft.compiler.weave.deep.DeepCalls;
import dev.weft.compiler.weave.deep.DeepWeaver;
import dev.weft.compiler.weave.failure.FailureHandlers;
import dev.weft.compiler.weave.generator.DepthCounter;
import dev.weft.compiler.weave.generator.OwnershipMarker;
import dev.weft.compiler.weave.generator.StepProfiler;
import dev.weft.compiler.weave.jdk.JdkRedirector;
import dev.weft.compiler.weave.link.AdvisedMethods;
import dev.weft.compiler.weave.link.CallLinker;
import dev.weft.compiler.weave.machine.FrameLayout;
import dev.weft.compiler.weave.plain.QuickLambdas;
import dev.weft.compiler.weave.preempt.PollInserter;
import dev.weft.compiler.weave.resource.CloseShielder;
import dev.weft.compiler.weave.resource.LoopCloser;
import dev.weft.compiler.weave.thread.ThreadBoundCalls;
import java.util.List;
import java.util.Optional;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Weaves what the program's annotations ask for, and refuses what cannot work. */
final class StandardPolicy implements WeavingPolicy {
    private final AdvisedMethods advised;

    StandardPolicy(AdvisedMethods advised) {
        this.advised = advised;
    }

    @Override
    public CallLinker linkerFor(ClassInfo type, Resolver resolver) {
        Hierarchy hierarchy = new Hierarchy(resolver, type);
        return new CallLinker(hierarchy, hierarchy::suspends);
    }

    @Override
    public void prepare(ClassNode owner, CallLinker calls) {
        DeepWeaver.check(owner, calls);
        QuickLambdas.markAll(owner, calls);
        owner.methods.forEach(method -> LoopCloser.closeAll(owner, method));
        tunableMethods(owner).forEach(method -> OwnershipMarker.markAll(owner, method, calls));
        JdkRedirector.redirectAll(owner, calls);
        tunableMethods(owner).forEach(method -> StepProfiler.profileAll(owner, method, calls));
        tunableMethods(owner).forEach(method -> DepthCounter.countAll(owner, method, calls));
        CloseShielder.shieldAll(owner, calls);
        ThreadBoundCalls.redirectAll(owner, calls);
        PollInserter.insertAll(owner, calls);
        FailureHandlers.addToPlainMethods(owner, calls);
        DeepWeaver.addLoops(owner, calls);
    }

    /** The later stages of a durable or a deep method depend on the shape of its code as it was written. */
    private static List<MethodNode> tunableMethods(ClassNode owner) {
        return owner.methods.stream()
                .filter(method -> !ClassFiles.has(method, DurableMethod.ANNOTATION) && !DeepCalls.isDeep(method))
                .toList();
    }

    @Override
    public Optional<WeaveResult.Method> weave(
            ClassNode owner, MethodNode method, CallLinker calls, List<Long> lambdaIds) {
        if (method.instructions.size() == 0) {
            return Optional.empty();
        }
        List<FrameLayout.Point> points = List.of();
        if (ClassFiles.has(method, AnnotationNames.ROOT)) {
            new MethodWeaver(owner, method, calls).weaveRoot();
        } else if (DeepCalls.isDeep(method)) {
            points = new DeepWeaver(owner, method, calls).weave();
        } else if (calls.suspends(method)) {
            Optional<String> mark = advised.markOf(method);
            if (mark.isPresent()) {
                new MethodWeaver(owner, method, calls).weaveAdvised(mark.get());
            } else {
                points = new MethodWeaver(owner, method, calls).weave(lambdaIds);
            }
        } else {
            return Optional.empty();
        }
        return Optional.of(WeaveResult.Method.woven(method, points));
    }
}
