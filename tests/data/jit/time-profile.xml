<?xml version="1.0"?>
<trace-query-result>
<node xpath='//trace-toc[1]/run[1]/data[1]/table[1]'><schema name="time-profile"/>
<row><sample-time id="1">900000000</sample-time><process id="2"><pid id="3">18204</pid></process><weight id="4">3000000</weight>
  <backtrace id="5"><frame id="6" name="0x7ff8b3ecef10" addr="0x7ff8b3ecef10"/><frame id="7" name="start" addr="0x1000"><binary id="8" name="dyld"/></frame></backtrace></row>
<row><sample-time id="9">903000000</sample-time><process ref="2"/><weight ref="4"/><backtrace ref="5"/></row>
<row><sample-time id="10">906000000</sample-time><process ref="2"/><weight id="11">1500000</weight><backtrace id="12"><frame ref="7"/></backtrace></row>
<row><sample-time id="13">907000000</sample-time><process ref="2"/><weight id="14">500000</weight><sentinel/></row>
</node>
</trace-query-result>
