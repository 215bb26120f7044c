# The IP's page in Vivado. The hardware is fixed when it is generated, so only the name can be set.
proc init_gui {IPINST} {
  ipgui::add_param $IPINST -name "Component_Name"
  ipgui::add_page $IPINST -name "Page 0"
}
