# Stand-ins for pm, am, appops and dumpsys: enough of the system to install APKs, and to run an Instrumentation in a process.
PACKAGE_TOOLS := $(addprefix root/system/bin/,pm am appops dumpsys)
all: $(PACKAGE_TOOLS) $(FRAMEWORK)/packages.jar

$(PACKAGE_TOOLS): root/system/bin/%: $(HERE)/packages/bin/%
	install $< $@

obj/packages-classes.jar: $(shell find $(HERE)/packages/java -name '*.java') $(DEVICE_CLASSES)
	rm -rf obj/packages && mkdir obj/packages
	$(DEVICE_JAVAC) -d obj/packages $(filter %.java,$^)
	jar -c -f $@ -C obj/packages .
$(FRAMEWORK)/packages.jar: obj/packages-classes.jar obj/dexer.jar
	rm -f $@ && $(DEX) --output $@ $<
